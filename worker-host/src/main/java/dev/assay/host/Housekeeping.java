package dev.assay.host;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.hosting.Slot;
import dev.assay.hosting.Workspace;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does beside its tasks: it sends its logs, and clears up after a job whose end it did not hear of. */
final class Housekeeping implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
    // Longer than most outages of the owner's side, after which the job may still ask for checkpoints.
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(2);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("housekeeping")
            .setDaemon(true)
            .build());
    private final Slot slot;
    private final JobLogs logs;
    private final Workspace workspace;

    Housekeeping(Slot slot, JobLogs logs, Workspace workspace) {
        this.slot = slot;
        this.logs = logs;
        this.workspace = workspace;
    }

    void start() {
        var unusedSending = clock.scheduleWithFixedDelay(
                () -> logs.send(slot.job(), Duration.ofSeconds(20)), 250, 250, TimeUnit.MILLISECONDS);
        var unusedClearing =
                clock.scheduleWithFixedDelay(() -> clearIfUnusedFor(ABANDONED_AFTER), 10, 10, TimeUnit.SECONDS);
    }

    void log(String line) {
        slot.job().ifPresent(job -> logs.append(job, line));
    }

    @Override
    public void close() {
        if (clock.isShutdown()) {
            return;
        }
        var unused = clock.submit(() -> logs.send(Optional.empty(), Duration.ofSeconds(1)));
        clock.shutdown();
        clearIfUnusedFor(Duration.ZERO);
        var unusedIfLate = Uninterruptibles.awaitTerminationUninterruptibly(clock, Duration.ofSeconds(2));
    }

    private void clearIfUnusedFor(Duration least) {
        try {
            if (slot.unusedFor().compareTo(least) >= 0) {
                workspace.clear();
            }
        } catch (UncheckedIOException e) {
            LOG.warn("Cannot delete a job's data: {}", e.getMessage());
        }
    }
}
