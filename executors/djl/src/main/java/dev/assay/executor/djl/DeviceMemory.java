package dev.assay.executor.djl;

import ai.djl.Device;
import ai.djl.ndarray.NDScope;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import ai.djl.ndarray.types.SparseFormat;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensor;
import dev.assay.executor.memory.Memory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Native arrays of floats, and the way in and out of them. Closing it frees them all, with those computed from them.
 *
 * <p>Every array is allocated by libtorch, never laid over a Java buffer: kernels sum in an order that can depend on
 * the address, and only libtorch's allocator always aligns alike.
 */
record DeviceMemory(PtNDManager arrays) implements AutoCloseable {
    /** Frees every array that the work makes on this thread as soon as it ends. */
    static <T> T withScratch(Supplier<T> work) {
        try (NDScope scope = new NDScope()) {
            scope.suppressNotUsedWarning();
            return work.get();
        }
    }

    static void runWithScratch(Runnable work) {
        try (NDScope scope = new NDScope()) {
            scope.suppressNotUsedWarning();
            work.run();
        }
    }

    boolean isOnCpu() {
        return !arrays.getDevice().isGpu();
    }

    PtNDArray upload(Tensor tensor) {
        return write(shapeOf(tensor.shape()), bytes -> copy(tensor.data(), bytes));
    }

    /** A new array, for the writer to fill from its first byte to its last. */
    PtNDArray write(Shape shape, Consumer<ByteBuffer> writer) {
        requireAddressable(shape);
        PtNDArray array =
                JniUtils.createEmptyNdArray(arrays, shape, DataType.FLOAT32, Device.cpu(), SparseFormat.DENSE);
        writer.accept(JniUtils.getByteBuffer(array, true));
        if (!arrays.getDevice().isGpu()) {
            return array;
        }
        try (array) {
            return array.toDevice(arrays.getDevice(), false);
        }
    }

    PtNDArray zeros(List<Integer> shape) {
        return (PtNDArray) arrays.zeros(shapeOf(shape), DataType.FLOAT32);
    }

    PtNDArray scalar(double value) {
        return (PtNDArray) arrays.full(new Shape(), (float) value, DataType.FLOAT32);
    }

    Tensor download(PtNDArray array, List<Integer> shape) {
        requireAddressable(array.getShape());
        PtNDArray local = array.toDevice(Device.cpu(), false);
        try {
            long bytes = local.size() * Float.BYTES;
            // DJL's own copy lies on the heap.
            ByteBuffer copy = bytes <= Memory.LARGEST_ON_HEAP
                    ? JniUtils.getByteBuffer(local, false)
                    : copy(JniUtils.getByteBuffer(local, true), Memory.allocate(bytes))
                            .flip();
            return new Tensor(dev.assay.executor.DataType.F32, shape, copy);
        } finally {
            if (arrays.getDevice().isGpu()) {
                // DJL opens a manager for each copy to another device.
                local.getManager().close();
            }
        }
    }

    @Override
    public void close() {
        arrays.close();
    }

    private static Shape shapeOf(List<Integer> shape) {
        return new Shape(shape.stream().mapToLong(Integer::longValue).toArray());
    }

    private static void requireAddressable(Shape shape) {
        if (shape.size() >= Integer.MAX_VALUE / Float.BYTES) {
            throw new ModelException("A batch takes an array of " + shape + ", which is over 2 GB. Use fewer rows.");
        }
    }

    /** The JVM cannot pause a thread within one copy, so a long one would stop all others, and the heartbeats with them. */
    private static ByteBuffer copy(ByteBuffer from, ByteBuffer to) {
        int piece = 4 << 20;
        for (int at = from.position(), left = from.remaining(); left > 0; at += piece, left -= piece) {
            to.put(from.slice(at, Math.min(piece, left)));
        }
        return to;
    }
}
