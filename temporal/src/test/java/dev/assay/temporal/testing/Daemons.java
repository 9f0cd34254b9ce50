package dev.assay.temporal.testing;

import static org.awaitility.Awaitility.await;

import dev.assay.temporal.local.Daemon;
import dev.assay.temporal.local.ProgramCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The background programs of a test. Closing it kills those that are left. */
public final class Daemons implements AutoCloseable {
    private final Path log;
    private final List<Daemon> started = new ArrayList<>();

    public Daemons(Path folder) {
        this.log = folder.resolve("daemons.log");
    }

    public Daemon start(ProgramCommand launch, Callable<Boolean> ready) throws IOException {
        Daemon daemon = Daemon.start(launch, log);
        started.add(daemon);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(50))
                .until(() -> {
                    if (!daemon.alive()) {
                        throw new AssertionError("the program ended: " + log());
                    }
                    return ready.call();
                });
        return daemon;
    }

    public String log() throws IOException {
        return Files.readString(log);
    }

    /** As {@code kill -9} does, and waits for the end. */
    public static void kill(Daemon daemon) {
        if (daemon.alive()) {
            ProcessHandle.of(daemon.pid()).ifPresent(ProcessHandle::destroyForcibly);
        }
        await().atMost(Duration.ofMinutes(1)).until(() -> !daemon.alive());
    }

    public static void signal(Daemon daemon, String signal) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + daemon.pid()).start();
        if (kill.waitFor() != 0) {
            throw new IOException("cannot signal process " + daemon.pid());
        }
    }

    @Override
    public void close() {
        started.forEach(Daemons::kill);
    }
}
