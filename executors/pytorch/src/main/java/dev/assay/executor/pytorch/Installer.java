package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Has a package manager fill a folder of Assay's cache, once for all processes. */
final class Installer {
    private static final String WHOLE = "installed";
    private static final long MOST_MINUTES = 60;
    private static final int LINES_SHOWN = 3;

    private Installer() {}

    static Optional<String> program(String... names) {
        return Arrays.stream(names)
                .flatMap(name -> Arrays.stream(
                                System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst();
    }

    /** An environment holds its own path, so it cannot be made elsewhere and moved. A mark says that it is whole. */
    static boolean isWhole(Path folder) {
        return Files.exists(folder.resolve(WHOLE));
    }

    /** Synchronized, because a file lock keeps out other processes only. Throws {@link IllegalStateException}. */
    static synchronized void install(String what, Path folder, List<String> command, Consumer<String> say) {
        try {
            Files.createDirectories(requireNonNull(folder.getParent()));
            try (FileChannel channel = FileChannel.open(
                            Path.of(folder + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock unused = channel.lock()) {
                if (!isWhole(folder)) {
                    say.accept("Installing " + what + " into " + folder + " (once)");
                    deleteRemains(folder);
                    run(command, Path.of(folder + ".log"));
                    Files.createFile(Files.createDirectories(folder).resolve(WHOLE));
                }
            }
        } catch (IOException e) {
            throw new IllegalStateException("cannot install " + what + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the task was stopped");
        }
    }

    private static void run(List<String> command, Path log) throws IOException, InterruptedException {
        Process process = OwnPrograms.command(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(MOST_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
                List<String> lines = new String(Files.readAllBytes(log), UTF_8)
                        .strip()
                        .lines()
                        .toList();
                // An index's address can hold the operator's password, and this goes to the owner.
                String last = String.join(" ", lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size()))
                        .replaceAll("\\w+://\\S+", "URL");
                throw new IOException(last + " See " + log + ".");
            }
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static void deleteRemains(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
