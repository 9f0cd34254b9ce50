package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A program that a test runs in the foreground, and whose output it reads. */
record Service(Process process, Path logFile) implements AutoCloseable {
    static Service start(ProcessBuilder program, Path folder) throws IOException {
        Path log = Files.createTempFile(folder, "service", ".log");
        return new Service(
                program.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
    }

    String log() throws IOException {
        return Files.readString(logFile);
    }

    Service awaitLine(String words) throws IOException {
        await().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive() || log().contains(words));
        assertThat(log()).contains(words);
        return this;
    }

    int awaitExit() throws IOException, InterruptedException {
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).as(log()).isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
