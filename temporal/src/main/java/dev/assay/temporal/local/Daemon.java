package dev.assay.temporal.local;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A program in the background, which any later process can check on and stop.
 *
 * @param started tells it from a later process with the same pid; it is no time of day
 */
public record Daemon(long pid, long started) {
    private static final long ENDED_AT_ONCE = -1;
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(10);

    /** Only a process that is stuck in the kernel takes this long to die of a KILL. */
    private static final Duration KILL_LIMIT = Duration.ofSeconds(30);

    /**
     * Starts the program in a session of its own, so that it outlives this process and its terminal.
     *
     * @param logFile gets the program's output appended
     * @throws IOException if there is no such program, or the log cannot be opened
     */
    public static Daemon start(ProgramCommand launch, Path logFile) throws IOException {
        ProcessBuilder builder = launch.toProcessBuilder();
        String program = launch.command().get(0);
        if (SearchPath.of(builder.environment()).find(program).isEmpty()) {
            throw new IOException("cannot start " + program + ": there is no such program");
        }
        List<String> command = new ArrayList<>(newSession());
        command.addAll(launch.command());
        Files.createDirectories(logFile.toAbsolutePath().resolve("..").normalize());
        long pid = builder.command(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(Redirect.appendTo(logFile.toFile()))
                .redirectErrorStream(true)
                .start()
                .pid();
        return new Daemon(pid, ProcessTable.started(pid).orElse(ENDED_AT_ONCE));
    }

    /** This very process. */
    public static Daemon current() {
        long pid = ProcessHandle.current().pid();
        return new Daemon(pid, ProcessTable.started(pid).orElseThrow());
    }

    /** Java cannot begin a session. These can, and then become the program, which so keeps their pid. */
    private static List<String> newSession() throws IOException {
        SearchPath path = new SearchPath(SearchPath.of(System.getenv()).folders() + ":/usr/bin:/bin");
        return path.find("setsid")
                .map(setsid -> List.of(setsid.toString()))
                // macOS has no setsid.
                .or(() -> path.find("perl")
                        .map(perl -> List.of(
                                perl.toString(), "-MPOSIX", "-e", "setsid; exec {$ARGV[0]} @ARGV or die $!", "--")))
                .orElseThrow(() -> new IOException("running a program in the background needs setsid or perl"));
    }

    /** Whether the program still runs. A suspended one does; one that has ended and was never reaped does not. */
    public boolean alive() {
        return ProcessTable.started(pid).equals(Optional.of(started));
    }

    /**
     * Asks the program to end, kills it after the grace period, and returns when it is gone.
     *
     * @throws IllegalStateException if it cannot be killed
     */
    public void stop(Duration grace) {
        Optional<ProcessHandle> process = ProcessHandle.of(pid);
        if (process.isEmpty() || !alive()) {
            return;
        }
        process.get().destroy();
        if (!endsWithin(grace)) {
            process.get().destroyForcibly();
            if (!endsWithin(KILL_LIMIT)) {
                throw new IllegalStateException("process " + pid + " is still there after being killed");
            }
        }
    }

    /** An interrupt is kept for later, since giving up would leave the program running. */
    private boolean endsWithin(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (alive() && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(CHECK_INTERVAL);
        }
        return !alive();
    }
}
