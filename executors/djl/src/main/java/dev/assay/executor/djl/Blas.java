package dev.assay.executor.djl;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The matrix routines inside libtorch, called directly. DJL has no way to add a product or a multiple to an array in
 * place. Nothing here checks a size, and one thread at a time may use an instance.
 */
final class Blas {
    private static final boolean LINKED = link();

    /** Fortran takes every argument by its address. */
    private final ByteBuffer arguments = ByteBuffer.allocateDirect(64).order(ByteOrder.nativeOrder());

    private final long firstArgument = addressOf(arguments);

    /** Floats in row-major order, read as they lie or transposed. */
    record Matrix(long address, int rows, int columns, boolean transposed) {
        Matrix transpose() {
            return new Matrix(address, columns, rows, !transposed);
        }

        private int stride() {
            return transposed ? rows : columns;
        }
    }

    /** Ask only once libtorch is loaded. */
    static boolean isAvailable() {
        return LINKED;
    }

    static long addressOf(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    /** {@code target = kept * target + left * right}. Where nothing is kept, the target is not read. */
    void multiply(Matrix left, Matrix right, float kept, Matrix target) {
        arguments.clear();
        // To a column-major routine each matrix looks transposed, so the factors change places.
        Routines.sgemm(
                integer(right.transposed() ? 'T' : 'N'),
                integer(left.transposed() ? 'T' : 'N'),
                integer(right.columns()),
                integer(left.rows()),
                integer(left.columns()),
                real(1),
                right.address(),
                integer(right.stride()),
                left.address(),
                integer(left.stride()),
                real(kept),
                target.address(),
                integer(target.stride()));
    }

    /** {@code target += factor * addend}. */
    void addScaled(Matrix target, Matrix addend, float factor) {
        arguments.clear();
        Routines.saxpy(
                integer(target.rows() * target.columns()),
                real(factor),
                addend.address(),
                integer(1),
                target.address(),
                integer(1));
    }

    private long integer(int value) {
        return firstArgument + arguments.putInt(value).position() - Integer.BYTES;
    }

    private long real(float value) {
        return integer(Float.floatToRawIntBits(value));
    }

    /** This build of libtorch is known to export MKL's routines. */
    private static boolean link() {
        if (!Platform.isLinux() || !Platform.isIntel()) {
            return false;
        }
        try {
            Native.register(Routines.class, NativeLibrary.getInstance("torch_cpu"));
            return true;
        } catch (UnsatisfiedLinkError notExported) {
            return false;
        }
    }

    private static final class Routines {
        static native void sgemm(
                long formOfA,
                long formOfB,
                long m,
                long n,
                long k,
                long alpha,
                long a,
                long strideOfA,
                long b,
                long strideOfB,
                long beta,
                long c,
                long strideOfC);

        static native void saxpy(long n, long alpha, long x, long strideOfX, long y, long strideOfY);
    }
}
