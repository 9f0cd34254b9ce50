package dev.assay.orchestration.activity;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;

/** Calls the {@link OwnerActivities} from a workflow. They are retried until they work: the owner's side comes back. */
public final class Owner {
    // A local activity holds up its whole workflow while it runs, so it is only for what takes moments.
    private static final long LARGEST_LOCAL_BLOB_BYTES = 8 << 20;
    private static final Duration LONGEST_LOCAL_CALL = Duration.ofSeconds(5);

    private Owner() {}

    /** The activities, under a summary for the Temporal UI and the auditor. */
    public static OwnerActivities at(String summary) {
        return Workflow.newActivityStub(
                OwnerActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        // A referee's replay can take as long as a host's, so only heartbeats show a dead coordinator.
                        .setStartToCloseTimeout(Duration.ofDays(30))
                        // One that is no longer wanted learns so from a heartbeat, when the run closes.
                        .setCancellationType(ActivityCancellationType.ABANDON)
                        .setHeartbeatTimeout(Duration.ofSeconds(10))
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumInterval(Duration.ofSeconds(3))
                                .build())
                        .build());
    }

    /**
     * Makes a call that, on small blobs, takes less time than a trip to the server. It is tried in this process first.
     *
     * @param blobBytes the size of the blobs that the call reads
     */
    public static <T> T quickly(String summary, long blobBytes, Function<OwnerActivities, T> call) {
        if (blobBytes <= LARGEST_LOCAL_BLOB_BYTES) {
            try {
                return call.apply(locally(summary));
            } catch (ActivityFailure e) {
                // The server's retries add nothing to the history, however long the store is down.
                CancellationScope.throwCanceled();
            }
        }
        return call.apply(at(summary));
    }

    /** For a call that the job can do without, and so gives up on. */
    public static OwnerActivities inPassing(String summary) {
        return Workflow.newActivityStub(
                OwnerActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        .setScheduleToCloseTimeout(Duration.ofMinutes(2))
                        .setHeartbeatTimeout(Duration.ofSeconds(10))
                        .setCancellationType(ActivityCancellationType.ABANDON)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(2).build())
                        .build());
    }

    private static OwnerActivities locally(String summary) {
        return Workflow.newLocalActivityStub(
                OwnerActivities.class,
                LocalActivityOptions.newBuilder()
                        .setSummary(summary)
                        .setStartToCloseTimeout(LONGEST_LOCAL_CALL)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
    }
}
