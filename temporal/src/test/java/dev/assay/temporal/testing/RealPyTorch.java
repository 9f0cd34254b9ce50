package dev.assay.temporal.testing;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/**
 * Gives a test a Python with PyTorch, from conda-forge. Where none can be had the test is skipped, or under {@code
 * CI=true} fails. It uses nothing else of this module, so that an executor's tests need no Temporal.
 */
public final class RealPyTorch {
    private static final String VERSION = "2.7.1";
    private static final long INSTALL_MINUTES = 30;

    private RealPyTorch() {}

    public static synchronized Path python() {
        Path prefix = cache().resolve("pytorch-cpu-" + VERSION);
        // An environment holds its own path, so it cannot be installed elsewhere and moved. A mark says that it is
        // whole.
        Path whole = prefix.resolve("installed");
        try {
            Files.createDirectories(cache());
            try (FileChannel lock =
                    FileChannel.open(Path.of(prefix + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                if (!Files.exists(whole)) {
                    install(prefix);
                    Files.createFile(whole);
                }
            }
            return prefix.resolve("bin/python");
        } catch (IOException e) {
            String reason = "PyTorch cannot be installed: " + e.getMessage();
            if ("true".equals(System.getenv("CI"))) {
                return Assertions.fail("Under CI=true no test may be skipped, but " + reason);
            }
            System.err.println("Skipping a test: " + reason);
            return Assumptions.abort(reason);
        }
    }

    private static void install(Path prefix) throws IOException {
        Path installer = Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> Arrays.stream(
                                System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IOException("there is no micromamba, mamba or conda"));
        deleteRemains(prefix);
        System.err.println("Installing PyTorch " + VERSION + " from conda-forge into " + prefix + " (once)");
        Path log = Path.of(prefix + ".log");
        Process process = new ProcessBuilder(
                        installer.toString(),
                        "create",
                        "--yes",
                        "--prefix",
                        prefix.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        "pytorch-cpu==" + VERSION,
                        "numpy",
                        "python=3.12")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!process.waitFor(INSTALL_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
                throw new IOException(installer + " failed. See " + log);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        } finally {
            process.destroyForcibly();
        }
    }

    private static void deleteRemains(Path prefix) throws IOException {
        if (Files.exists(prefix)) {
            try (Stream<Path> files = Files.walk(prefix)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static Path cache() {
        return folder("ASSAY_CACHE")
                .or(() -> folder("XDG_CACHE_HOME").map(caches -> caches.resolve("assay")))
                .orElseGet(() -> folder("HOME")
                        .orElseGet(() -> Path.of(System.getProperty("user.home")))
                        .resolve(".cache/assay"))
                .toAbsolutePath();
    }

    private static Optional<Path> folder(String variable) {
        return Optional.ofNullable(System.getenv(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
