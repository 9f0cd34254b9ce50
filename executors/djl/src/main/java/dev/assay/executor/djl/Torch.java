package dev.assay.executor.djl;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.pytorch.engine.PtNDManager;
import ai.djl.pytorch.jni.JniUtils;
import dev.assay.executor.Numerics;
import org.jspecify.annotations.Nullable;

/** The running engine. A process has one, as libtorch reads its settings once and cannot be unloaded. */
record Torch(Numerics numerics, Engine engine, Device device) {
    private static @Nullable Torch running;

    private static final ThreadLocal<Boolean> THREAD_IS_READY = ThreadLocal.withInitial(() -> false);

    static synchronized Torch start(Numerics numerics) {
        if (running != null && running.numerics.equals(numerics)) {
            return running;
        }
        // Unless told not to, DJL contacts the cloud metadata address and a telemetry server as it loads.
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("ai.djl.offline", "true");
        Device device = NativeLibraries.requireDevice(numerics);
        if (running != null) {
            throw new IllegalStateException("This process already computes with " + describe(running.numerics)
                    + ", and cannot change to " + describe(numerics) + ". Use another process for that.");
        }
        System.setProperty("ai.djl.pytorch.num_threads", Integer.toString(numerics.threads()));
        System.setProperty("ai.djl.pytorch.num_interop_threads", "1");
        if (numerics.portable()) {
            NativeProcess.pinInstructionSet();
        }
        Engine engine = NativeLibraries.load();
        NativeProcess.keepFreedMemory();
        running = new Torch(numerics, engine, device);
        return running;
    }

    /** Readies the calling thread. OpenMP, MKL and autograd all keep their settings for each thread. */
    void enter() {
        if (!THREAD_IS_READY.get()) {
            // The count changes the order of sums, and libtorch passes it on to a new thread only lazily.
            synchronized (Torch.class) {
                JniUtils.setNumThreads(numerics.threads());
            }
            THREAD_IS_READY.set(true);
        }
        JniUtils.setGradMode(true);
    }

    /** New memory on the device. The caller closes it. */
    DeviceMemory newMemory() {
        return new DeviceMemory((PtNDManager) engine.newBaseManager(device));
    }

    private static String describe(Numerics numerics) {
        return numerics.device() + ", " + numerics.threads() + (numerics.threads() == 1 ? " thread" : " threads")
                + " and " + (numerics.portable() ? "portable" : "native") + " numerics";
    }
}
