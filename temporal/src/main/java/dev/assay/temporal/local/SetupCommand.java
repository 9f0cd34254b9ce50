package dev.assay.temporal.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Runs a program to its end, and shows its output only if it fails. */
final class SetupCommand {
    private static final int LINES_SHOWN = 12;

    private SetupCommand() {}

    /** Returns the output. */
    static String run(ProcessBuilder builder, Duration limit) throws IOException {
        String command = "`" + String.join(" ", builder.command()) + "`";
        Path output = Files.createTempFile("assay-setup", ".log");
        try {
            Process process = builder.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            process.getOutputStream().close();
            if (!await(process, limit)) {
                throw new IOException(command + " did not end within " + limit.toSeconds() + " s" + lastLines(output));
            }
            if (process.exitValue() != 0) {
                throw new IOException(command + " ended with status " + process.exitValue() + lastLines(output));
            }
            return new String(Files.readAllBytes(output), UTF_8);
        } finally {
            Files.deleteIfExists(output);
        }
    }

    private static boolean await(Process process, Duration limit) throws InterruptedIOException {
        try {
            return process.waitFor(limit.toMillis(), MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while waiting for a program");
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }
    }

    private static String lastLines(Path output) throws IOException {
        List<String> lines = new String(Files.readAllBytes(output), UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - LINES_SHOWN), lines.size());
        return last.isEmpty() ? "" : ":\n" + String.join("\n", last);
    }
}
