package dev.assay.workflow.inference;

import io.temporal.common.RetryOptions;
import io.temporal.activity.ActivityCancellationType;
import dev.assay.workflow.blob.Sealed;
import java.util.List;
import java.time.Duration;
import io.temporal.workflow.Workflow;
import io.temporal.activity.ActivityOptions;
import dev.assay.workflow.message.JobKey;
import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.spec.RequestSpec;
import dev.assay.crypto.Sha256;
import io.temporal.activity.ActivityInterface;

/** Calls the {@link RequestActivities} from a workflow. They are retried until they work: the owner's side comes back. */
final class Desk {
    private Desk() {}

    static RequestActivities at(String summary) {
        return Workflow.newActivityStub(RequestActivities.class, ActivityOptions.newBuilder()
                .setSummary(summary)
                // The referee can take as long as a host, so only heartbeats show a dead coordinator.
                .setStartToCloseTimeout(Duration.ofDays(30))
                .setHeartbeatTimeout(Duration.ofSeconds(10))
                .setCancellationType(ActivityCancellationType.ABANDON)
                .setRetryOptions(RetryOptions.newBuilder().setMaximumInterval(Duration.ofSeconds(3)).build())
                .build());
    }
}
