package dev.assay.orchestration.pool;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;

/** The one door through which a host's answer enters a workflow. Whatever a host sends comes out as a {@link Reply}. */
public final class HostCalls {
    private final Duration silence;

    private final ActivityCancellationType cancellation;

    /** For tasks that end with their lease: a release stops one sooner than a cancellation, which waits for a heartbeat. */
    public HostCalls(JobSpec.Timeouts timeouts) {
        this(timeouts, ActivityCancellationType.ABANDON);
    }

    public HostCalls(JobSpec.Timeouts timeouts, ActivityCancellationType cancellation) {
        this.cancellation = cancellation;
        this.silence = Duration.ofMillis(timeouts.heartbeatMillis());
    }

    /** Runs one task. The function calls the host, and throws if the answer is not signed or not for this task. */
    public <T> Reply<T> call(HostName host, String place, Duration deadline, Function<HostActivities, T> task) {
        return call(HostActivities.class, host, place, deadline, task);
    }

    public <A, T> Reply<T> call(Class<A> tasks, HostName host, String place, Duration deadline, Function<A, T> task) {
        A stub = Workflow.newActivityStub(
                tasks,
                ActivityOptions.newBuilder()
                        .setTaskQueue(host.queue())
                        .setSummary(place + ", " + host)
                        // A live host always has a poll open, so a task that waits shows a dead one.
                        .setScheduleToStartTimeout(silence)
                        .setHeartbeatTimeout(silence)
                        .setStartToCloseTimeout(deadline)
                        .setCancellationType(cancellation)
                        // The next attempt belongs on another queue, which only the workflow can choose.
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
        long started = Workflow.currentTimeMillis();
        try {
            return new Reply.Answer<>(requireNonNull(task.apply(stub)));
        } catch (RuntimeException e) {
            // Decoding an answer or a failure can throw anything, and uncaught it would block the workflow for ever.
            CancellationScope.throwCanceled();
            return new Reply.Lost<>(loss(e), started);
        }
    }

    /** Tells a host to free its slot. One that does not hear it frees the slot when its lease runs out. */
    static Promise<Void> release(HostName host, HostActivities.Release release) {
        return Async.procedure(messenger(host, Lease.IDLE_LIMIT)::release, release)
                .exceptionally(failure -> null);
    }

    /** Tells a host to stop one task, and gives whether it answered. */
    Promise<Boolean> callOff(HostName host, HostActivities.CallOff task) {
        return Async.procedure(messenger(host, silence)::callOff, task).handle((done, failure) -> failure == null);
    }

    private static HostActivities messenger(HostName host, Duration patience) {
        return Workflow.newActivityStub(
                HostActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(host.queue())
                        .setSummary(host.value())
                        .setScheduleToCloseTimeout(patience)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
    }

    /** It quotes only the host: a library's own messages change between versions, and a history has to replay. */
    private static TaskLoss loss(RuntimeException failure) {
        if (failure instanceof ActivityFailure && failure.getCause() instanceof TimeoutFailure timeout) {
            return TaskLoss.of(
                    switch (timeout.getTimeoutType()) {
                        case TIMEOUT_TYPE_HEARTBEAT -> TaskLoss.Cause.SILENCE;
                        case TIMEOUT_TYPE_SCHEDULE_TO_START -> TaskLoss.Cause.NOT_PICKED_UP;
                        default -> TaskLoss.Cause.DEADLINE;
                    });
        }
        if (failure instanceof ActivityFailure && failure.getCause() instanceof ApplicationFailure) {
            return new TaskLoss(
                    FailureType.JOB_FAULT.matches(failure) ? TaskLoss.Cause.CLAIMED_FAULT : TaskLoss.Cause.ERROR,
                    Text.passage(FailureType.message(failure)));
        }
        return TaskLoss.of(TaskLoss.Cause.MALFORMED);
    }
}
