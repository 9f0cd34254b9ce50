package dev.assay.orchestration.protocol1;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.api.enums.v1.TimeoutType;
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

/** The one door through which a host's answer enters a workflow. Whatever a host sends comes out as a {@link ReplyV1}. */
final class HostCallsV1 {
    private final Duration silence;

    private final ActivityCancellationType cancellation;

    /** For tasks that end with their lease: a release stops one sooner than a cancellation, which waits for a heartbeat. */
    HostCallsV1(JobSpec.Timeouts timeouts) {
        this(timeouts, ActivityCancellationType.ABANDON);
    }

    HostCallsV1(JobSpec.Timeouts timeouts, ActivityCancellationType cancellation) {
        this.cancellation = cancellation;
        this.silence = Duration.ofMillis(timeouts.heartbeatMillis());
    }

    /** Runs one task. The function calls the host, and throws if the answer is not signed or not for this task. */
    <T> ReplyV1<T> call(HostName host, String place, Duration deadline, Function<HostActivities, T> task) {
        HostActivities stub = Workflow.newActivityStub(
                HostActivities.class,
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
            return new ReplyV1.Answer<>(requireNonNull(task.apply(stub)));
        } catch (RuntimeException e) {
            // Decoding an answer or a failure can throw anything, and uncaught it would block the workflow for ever.
            CancellationScope.throwCanceled();
            return new ReplyV1.Loss<>(reason(e), cause(e), started);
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

    private static ReplyV1.Cause cause(RuntimeException failure) {
        if (failure.getCause() instanceof TimeoutFailure timeout
                && timeout.getTimeoutType() == TimeoutType.TIMEOUT_TYPE_START_TO_CLOSE) {
            return ReplyV1.Cause.DEADLINE;
        }
        return FailureType.JOB_FAULT.matches(failure) ? ReplyV1.Cause.CLAIMED_FAULT : ReplyV1.Cause.OTHER;
    }

    // A library's own messages change between versions, and a history has to replay to the same words.
    private static String reason(RuntimeException failure) {
        if (failure instanceof ActivityFailure && failure.getCause() instanceof TimeoutFailure timeout) {
            return switch (timeout.getTimeoutType()) {
                case TIMEOUT_TYPE_HEARTBEAT -> "its heartbeats stopped";
                case TIMEOUT_TYPE_SCHEDULE_TO_START -> "it did not pick the task up";
                default -> "it missed its deadline";
            };
        }
        if (failure instanceof ActivityFailure && failure.getCause() instanceof ApplicationFailure) {
            return "it reported: " + Text.passage(FailureType.message(failure));
        }
        return "its reply was malformed";
    }
}
