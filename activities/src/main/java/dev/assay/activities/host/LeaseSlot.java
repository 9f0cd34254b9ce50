package dev.assay.activities.host;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.activities.Heartbeat;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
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

/**
 * A host's one training slot: which job holds it, which tasks run under that lease, and when it lapses. It holds the
 * device for as long as it has a lease or a task.
 */
public final class LeaseSlot implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseSlot.class);
    private static final Duration REFUSAL_MEMORY = Duration.ofMinutes(10);
    private static final Duration TIME_TO_ASK = Duration.ofSeconds(2);
    // The system tells nobody when a lock is taken or freed.
    private static final long DEVICE_CHECK_MILLIS = 200;

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final Cache<JobKey, Boolean> refusedBy =
            CacheBuilder.newBuilder().expireAfterWrite(REFUSAL_MEMORY).build();
    private final Cache<Lease, Boolean> released =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final Map<Heartbeat, Lease> running = new HashMap<>();
    private final DeviceLock device;
    private final Duration idleLimit;
    private @Nullable Lease lease;
    private @Nullable ScheduledFuture<?> lapse;
    private @Nullable String blocker;
    private CompletableFuture<Void> free = CompletableFuture.completedFuture(null);
    private long lastUsedNanos = System.nanoTime();
    private long lastResultNanos = System.nanoTime() - TIME_TO_ASK.toNanos();
    private int openings;
    private boolean banned;
    private boolean draining;

    public LeaseSlot(DeviceLock device) {
        this(device, Lease.IDLE_LIMIT);
    }

    LeaseSlot(DeviceLock device, Duration idleLimit) {
        this.device = device;
        this.idleLimit = idleLimit;
        checkDevice();
        if (!device.equals(DeviceLock.UNSHARED)) {
            var unused = clock.scheduleWithFixedDelay(
                    this::checkDevice, DEVICE_CHECK_MILLIS, DEVICE_CHECK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Completes as soon as the host would take an offer. */
    public synchronized CompletableFuture<Void> whenFree() {
        return free.copy();
    }

    public synchronized Optional<JobKey> job() {
        return Optional.ofNullable(lease).map(Lease::job);
    }

    /** Who holds the device in this host's place. */
    public synchronized Optional<String> blocker() {
        return Optional.ofNullable(blocker);
    }

    /** How long it has been without a job. */
    public synchronized Duration unusedFor() {
        return isUsed() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastUsedNanos);
    }

    /**
     * Takes no more offers or tasks, and waits for the tasks that have the device. It then waits for the job's release,
     * or until so long has passed with no opening, as the owner has yet to ask for the checkpoints that prove the last
     * result.
     */
    public synchronized void drain(Duration forRelease) throws InterruptedException {
        draining = true;
        update();
        while (!running.isEmpty()
                || openings > 0
                || (lease != null && System.nanoTime() - lastUsedNanos < forRelease.toNanos())) {
            wait(DEVICE_CHECK_MILLIS);
        }
    }

    /** Holds the slot for a task from before a restart, so that no other job's offer comes first. */
    public synchronized void resume(Lease held) {
        if (lease == null) {
            hold(held);
        }
    }

    /** Counts an opening in or out. It needs no device, but a host must not leave in the middle of one. */
    synchronized void opening(int change) {
        openings += change;
        hold(lease);
    }

    /**
     * Waits until the owner has had time to ask for the last result's checkpoints. A task that a draining host turns
     * down is answered by a release, which ends their keeping.
     */
    private void awaitOpenings() throws InterruptedException {
        while (openings > 0 || System.nanoTime() - lastResultNanos < TIME_TO_ASK.toNanos()) {
            wait(DEVICE_CHECK_MILLIS);
        }
    }

    /** Holds the slot for an offer, if it is free. */
    synchronized boolean accept(Lease offered) {
        if (banned || draining || lease != null || refusedBy.getIfPresent(offered.job()) != null || !takeDevice()) {
            return false;
        }
        hold(offered);
        return true;
    }

    /** Puts off the lapse of a lease that is still held. */
    synchronized void renew(Lease held) {
        if (held.equals(lease)) {
            hold(lease);
        }
    }

    /** Starts a task. Its lease need not be the one held: the host may have restarted, or waited too long. */
    synchronized void enter(Lease claimed, Heartbeat task) {
        if (released.getIfPresent(claimed) != null) {
            throw new IllegalStateException("the job has already released this host");
        }
        if (lease != null && !lease.job().equals(claimed.job())) {
            throw new IllegalStateException("its slot is held by another job");
        }
        running.put(task, claimed);
        hold(lease != null && lease.number() > claimed.number() ? lease : claimed);
    }

    /** Waits until this host has the device. Only a task whose lease was not held has to. */
    synchronized void awaitDevice() throws InterruptedException {
        while (!draining && !takeDevice()) {
            wait(DEVICE_CHECK_MILLIS);
        }
        if (draining) {
            awaitOpenings();
            throw new IllegalStateException("it is shutting down");
        }
    }

    synchronized void leave(Heartbeat task) {
        running.remove(task);
        lastResultNanos = System.nanoTime();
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
        update();
    }

    synchronized boolean isBanned() {
        return banned;
    }

    @Override
    public synchronized void close() {
        clock.shutdownNow();
        draining = true;
        device.release();
    }

    private void hold(@Nullable Lease next) {
        lease = next;
        lastUsedNanos = System.nanoTime();
        if (lapse != null) {
            lapse.cancel(false);
        }
        if (next != null && running.isEmpty() && !clock.isShutdown()) {
            lapse = clock.schedule(
                    () -> lapse(next),
                    next.idleSeconds() == null ? idleLimit.toMillis() : 1_000L * next.idleSeconds(),
                    TimeUnit.MILLISECONDS);
        }
        update();
    }

    private synchronized void lapse(Lease idle) {
        if (idle.equals(lease) && running.isEmpty()) {
            LOG.info(
                    "Job {} has sent no task for a while, so the slot is free again",
                    Text.harmless(idle.job().id()));
            hold(null);
        }
    }

    private boolean takeDevice() {
        boolean taken = device.tryAcquire();
        checkDevice();
        return taken;
    }

    private synchronized void checkDevice() {
        String holder = device.otherHolder().orElse(null);
        if (!Objects.equals(holder, blocker)) {
            LOG.info(holder == null ? "The device is free again" : "The device is held by {}", Text.harmless(holder));
            blocker = holder;
            update();
        }
    }

    private boolean isUsed() {
        return lease != null || !running.isEmpty();
    }

    private void update() {
        if (!isUsed()) {
            device.release();
        }
        if (lease == null && !banned && !draining && blocker == null) {
            free.complete(null);
        } else if (free.isDone()) {
            free = new CompletableFuture<>();
        }
        notifyAll();
    }
}
