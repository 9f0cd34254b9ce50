package dev.assay.host;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.host.LeaseSlot;
import dev.assay.activities.host.Workspace;
import dev.assay.workflow.ledger.Wallet;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a host does beside its tasks: it sends its logs, looks at its balance, and clears up after a job whose end it did not hear of. */
final class Housekeeping implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);
    // Longer than most outages of the owner's side, after which the job may still ask for checkpoints.
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(2);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
            .setNameFormat("housekeeping")
            .setDaemon(true)
            .build());
    private final LeaseSlot slot;
    private final JobLogs logs;
    private final Workspace workspace;

    private final Earnings earnings;
    private final @Nullable Long withdrawFrom;
    private CompletableFuture<Void> lastLines = CompletableFuture.completedFuture(null);
    private int looks;

    Housekeeping(LeaseSlot slot, JobLogs logs, Workspace workspace, Earnings earnings, @Nullable Long withdrawFrom) {

        this.earnings = earnings;
        this.withdrawFrom = withdrawFrom;
        this.slot = slot;
        this.logs = logs;
        this.workspace = workspace;
    }

    void start() {
        var unusedSending = clock.scheduleWithFixedDelay(
                () -> {
                    sendLogs();
                    lookAtBalance();
                },
                0,
                2,
                TimeUnit.SECONDS);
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

    /** The end of a job's log goes as soon as the job lets go. */
    private void sendLogs() {
        logs.send(slot.job(), Duration.ofSeconds(20));
        if (lastLines.isDone() && slot.job().isPresent()) {
            lastLines = slot.whenFree().thenRunAsync(() -> logs.send(slot.job(), Duration.ofSeconds(20)), clock);
        }
    }

    /** A job pays just after it has let go of its hosts, so that is the time to look; otherwise seldom, as each look is a billed query. */
    private void lookAtBalance() {
        Duration unused = slot.unusedFor();
        if (looks++ % 300 != 0 && (unused.isZero() || unused.toSeconds() >= 6)) {
            return;
        }
        try {
            Wallet wallet = earnings.look();
            if (withdrawFrom != null && wallet.balance() >= withdrawFrom) {
                LOG.info(
                        "Withdrew {} credits, with the receipt in {}",
                        wallet.balance(),
                        earnings.file(earnings.withdraw(wallet, wallet.balance())));
            }
        } catch (StatusRuntimeException e) {
            LOG.debug("Cannot look at the balance now", e);
        } catch (IOException e) {
            LOG.warn("Cannot keep a receipt, so this host withdraws no more until it can: {}", e.getMessage());
        }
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
