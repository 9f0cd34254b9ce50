package dev.assay.activities.host;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.activities.Heartbeat;
import dev.assay.dataset.InvalidDataException;
import dev.assay.executor.ModelException;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.BadBlobException;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.failure.ApplicationFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets a host's tasks have its device one at a time, and stops those that are called off. */
final class Device {
    private final LeaseSlot slot;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Map<TaskId, Heartbeat> running = new HashMap<>();
    /** A call can overtake the task that it is for. */
    private final Cache<TaskId, Boolean> calledOff =
            CacheBuilder.newBuilder().maximumSize(1_000).build();

    private volatile TaskProgress progress = TaskProgress.NOTHING;

    Device(LeaseSlot slot) {
        this.slot = slot;
    }

    boolean isBusy() {
        return lock.isLocked();
    }

    TaskProgress progress() {
        return progress;
    }

    void show(TaskProgress now) {
        progress = now;
    }

    void show(Presence.State state) {
        progress = progress.then(state);
    }

    /** Starts to show a task's progress. The caller runs the result at the end of each segment. */
    Runnable track(Presence.State state, ShardRound work, List<SegmentRange> ranges) {
        long started = System.nanoTime();
        double segments =
                ranges.stream().mapToInt(range -> range.to() - range.from()).sum();
        double rows = (double) ranges.stream().mapToInt(work::stepsIn).sum()
                * work.recipe().batchShapes().get(0);
        show(state);
        return () -> {
            double done = Math.min(1, progress.done() + 1 / segments);
            show(new TaskProgress(
                    state, work.place(), done, done * rows * 1e9 / (double) (System.nanoTime() - started)));
        };
    }

    /** Runs a task under its lease, once any task that timed out before it has noticed and stopped. */
    <T> T run(Lease lease, @Nullable TaskId id, Supplier<T> task) {
        return Heartbeat.during(heartbeat -> {
            slot.enter(lease, heartbeat);
            try {
                enlist(id, heartbeat);
                return exclusively(task);
            } catch (InterruptedException e) {
                throw new CancellationException("the task was stopped");
            } catch (ModelException | BadBlobException | InvalidDataException e) {
                throw FailureType.JOB_FAULT.failure(String.valueOf(e.getMessage()));
            } finally {
                dismiss(heartbeat);
                slot.leave(heartbeat);
            }
        });
    }

    synchronized void callOff(TaskId id) {
        calledOff.put(id, true);
        Heartbeat task = running.get(id);
        if (task != null) {
            task.stop(notNeeded());
        }
    }

    private <T> T exclusively(Supplier<T> task) throws InterruptedException {
        lock.lockInterruptibly();
        try {
            slot.awaitDevice();
            return task.get();
        } finally {
            progress = TaskProgress.NOTHING;
            lock.unlock();
        }
    }

    private synchronized void enlist(@Nullable TaskId id, Heartbeat task) {
        if (id != null) {
            if (calledOff.getIfPresent(id) != null) {
                throw notNeeded();
            }
            running.put(id, task);
        }
    }

    private synchronized void dismiss(Heartbeat task) {
        running.values().remove(task);
    }

    private static ApplicationFailure notNeeded() {
        return AvailabilityTasks.routine("the job no longer needs this task");
    }
}
