package dev.assay.executor.djl;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.util.Platform;
import ai.djl.util.Utils;
import dev.assay.executor.Numerics;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Finds and loads the build of libtorch that is on the class path. */
final class NativeLibraries {
    private static final String LIBRARY = "pytorch";

    private NativeLibraries() {}

    /** Looks before libtorch loads, so that a caller who is refused can still start on the CPU. */
    static Device requireDevice(Numerics numerics) {
        if (!numerics.deviceKind().equals("cpu")) {
            throw new IllegalStateException(
                    "Cannot use " + numerics.device()
                            + ": the djl executor has no CUDA build of PyTorch. The pytorch executor runs layers on a GPU: start the host with --executors pytorch. Or use the device cpu.");
        }
        return Device.cpu();
    }

    static Engine load() {
        Platform build = Platform.detectPlatform(LIBRARY);
        if (build.isPlaceholder()) {
            throw new IllegalStateException("There is no build of PyTorch for " + build.getClassifier()
                    + " on the class path. Build Assay on this machine, which must be linux-x86_64, linux-aarch64,"
                    + " osx-aarch64 or win-x86_64.");
        }
        Path cache = Utils.getEngineCacheDir(LIBRARY);
        try {
            return isUnpacked(build, cache) ? engine() : unpackAlone(cache);
        } catch (IOException | EngineException e) {
            throw new IllegalStateException(
                    "Cannot unpack PyTorch to " + cache + " and load it: " + rootCause(e)
                            + ". Delete that folder and make room for 500 MB, or set DJL_CACHE_DIR to another one.",
                    e);
        }
    }

    /** The JNI library is the last that DJL unpacks, and it arrives by an atomic move. */
    private static boolean isUnpacked(Platform build, Path cache) {
        return Files.exists(cache.resolve(build.getVersion() + "-" + build.getFlavor() + "-" + build.getClassifier())
                .resolve(build.getApiVersion() + "-" + System.mapLibraryName("djl_torch")));
    }

    /** DJL deletes the folder that it is about to fill, even as another process has just filled it and loads from it. */
    private static Engine unpackAlone(Path cache) throws IOException {
        Files.createDirectories(cache);
        try (FileChannel file =
                FileChannel.open(cache.resolve("unpack.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            // Closing the file releases the lock, and so does the death of the process.
            file.lock();
            return engine();
        }
    }

    private static Engine engine() {
        return Engine.getEngine("PyTorch");
    }

    private static Throwable rootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : rootCause(cause);
    }
}
