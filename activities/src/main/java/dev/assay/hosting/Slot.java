package dev.assay.hosting;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.training.Pulse;
import dev.assay.workflow.host.HostActivities;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's one training slot: which job holds it, which tasks run under that lease, and when it lapses. */
public final class Slot implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Slot.class);
    private static final Duration REFUSAL_MEMORY = Duration.ofMinutes(10);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final Cache<JobKey, Boolean> refusedBy =
            CacheBuilder.newBuilder().expireAfterWrite(REFUSAL_MEMORY).build();
    private final Cache<Lease, Boolean> released =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final Map<Pulse, Lease> running = new HashMap<>();
    private @Nullable Lease lease;
    private @Nullable ScheduledFuture<?> lapse;
    private CompletableFuture<Void> free = CompletableFuture.completedFuture(null);
    private boolean banned;

    /** Completes as soon as the host would take an offer. */
    public synchronized CompletableFuture<Void> whenFree() {
        return free.copy();
    }

    synchronized Optional<JobKey> job() {
        return Optional.ofNullable(lease).map(Lease::job);
    }

    /** Holds the slot for an offer, if it is free. */
    synchronized boolean accept(Lease offered) {
        if (banned || lease != null || refusedBy.getIfPresent(offered.job()) != null) {
            return false;
        }
        hold(offered);
        return true;
    }

    /** Starts a task. Its lease need not be the one held: the host may have restarted, or waited too long. */
    synchronized void enter(Lease claimed, Pulse task) {
        if (released.getIfPresent(claimed) != null) {
            throw new IllegalStateException("the job has already released this host");
        }
        if (lease != null && !lease.job().equals(claimed.job())) {
            throw new IllegalStateException("its slot is held by another job");
        }
        running.put(task, claimed);
        hold(lease != null && lease.number() > claimed.number() ? lease : claimed);
    }

    synchronized void leave(Pulse task) {
        running.remove(task);
        hold(lease);
    }

    /** Stops the lease's tasks, and returns whether the host is now done with that job. */
    synchronized boolean release(HostActivities.Release release) {
        Lease ended = release.lease();
        released.put(ended, true);
        if (release.refused()) {
            refusedBy.put(ended.job(), true);
        }
        running.forEach((task, claimed) -> {
            if (claimed.equals(ended)) {
                task.stop(new CancellationException("the job has released this host"));
            }
        });
        if (lease != null && lease.job().equals(ended.job())) {
            // The job may hold this host under another lease, or still have a task running under an older one.
            if (lease.number() > ended.number()
                    || running.values().stream().anyMatch(claimed -> !claimed.equals(ended))) {
                return false;
            }
            hold(null);
        }
        return true;
    }

    synchronized void setBanned(boolean now) {
        if (banned && !now) {
            refusedBy.invalidateAll();
        }
        banned = now;
        updateFree();
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }

    private void hold(@Nullable Lease next) {
        lease = next;
        if (lapse != null) {
            lapse.cancel(false);
        }
        if (next != null && running.isEmpty() && !clock.isShutdown()) {
            lapse = clock.schedule(() -> lapse(next), Lease.IDLE_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
        }
        updateFree();
    }

    private synchronized void lapse(Lease idle) {
        if (idle.equals(lease) && running.isEmpty()) {
            LOG.info(
                    "Job {} has sent no task for a while, so the slot is free again",
                    Text.harmless(idle.job().id()));
            hold(null);
        }
    }

    private void updateFree() {
        if (lease == null && !banned) {
            free.complete(null);
        } else if (free.isDone()) {
            free = new CompletableFuture<>();
        }
    }
}
