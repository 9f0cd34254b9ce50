package dev.assay.executor.djl;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/** Settings of the C runtime, which libtorch obeys and Java has no way to change. */
final class NativeProcess {
    // From glibc's malloc.h.
    private static final int M_TRIM_THRESHOLD = -1;
    private static final int M_MMAP_THRESHOLD = -3;

    private NativeProcess() {}

    /**
     * Left alone, glibc returns a step's activations to the kernel and faults them in again for the next step, which
     * takes a fifth of a small CNN's time. This changes no result.
     */
    static void keepFreedMemory() {
        if (Platform.isLinux()) {
            // The largest threshold that every glibc accepts.
            call(Platform.C_LIBRARY_NAME, "mallopt", M_MMAP_THRESHOLD, 32 << 20);
            call(Platform.C_LIBRARY_NAME, "mallopt", M_TRIM_THRESHOLD, 256 << 20);
        }
    }

    /** Keeps each of libtorch's three sources of kernels to what all x86 CPUs share. Call it before libtorch loads. */
    static void pinInstructionSet() {
        setVariable("ATEN_CPU_CAPABILITY", "default");
        setVariable("ONEDNN_MAX_CPU_ISA", "SSE41");
        setVariable("MKL_CBWR", "COMPATIBLE");
    }

    private static void setVariable(String name, String value) {
        int status = Platform.isWindows()
                ? call("ucrtbase", "_putenv_s", name, value)
                : call(Platform.C_LIBRARY_NAME, "setenv", name, value, 1);
        if (status != 0) {
            throw new IllegalStateException("Cannot set " + name + ", which portable numerics need. Set it to " + value
                    + " in the environment and use native numerics.");
        }
    }

    private static int call(String library, String function, Object... arguments) {
        return NativeLibrary.getInstance(library).getFunction(function).invokeInt(arguments);
    }
}
