package dev.assay.workflow.owner;

import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.work.Assignment;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Calls the {@link OwnerActivities} from a workflow. They are retried until they work: the owner's side comes back. */
public final class Owner {
    private Owner() {}

    /** The activities, under a summary for the Temporal UI and the auditor. */
    public static OwnerActivities at(String summary) {
        return Workflow.newActivityStub(
                OwnerActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        // A referee's replay can take as long as a host's, so only heartbeats show a dead coordinator.
                        .setStartToCloseTimeout(Duration.ofDays(30))
                        .setHeartbeatTimeout(Duration.ofSeconds(10))
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumInterval(Duration.ofSeconds(3))
                                .build())
                        .build());
    }

    /** A grant takes less time than a trip to the server, so it is tried in this process first. */
    public static OwnerActivities.Granted grant(PublicIdentity host, Assignment assignment) {
        OwnerActivities local = Workflow.newLocalActivityStub(
                OwnerActivities.class,
                LocalActivityOptions.newBuilder()
                        .setStartToCloseTimeout(Duration.ofSeconds(5))
                        .setDoNotIncludeArgumentsIntoMarker(true)
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
        try {
            return local.grant(host, assignment);
        } catch (ActivityFailure e) {
            // The server's retries add nothing to the history, however long the store is down.
            CancellationScope.throwCanceled();
            return at(assignment.work().place()).grant(host, assignment);
        }
    }
}
