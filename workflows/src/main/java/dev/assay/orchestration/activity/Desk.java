package dev.assay.orchestration.activity;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Calls the {@link RequestActivities} from a workflow. They are retried until they work: the owner's side comes back. */
public final class Desk {
    private Desk() {}

    public static RequestActivities at(String summary) {
        return Workflow.newActivityStub(
                RequestActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        // The referee can take as long as a host, so only heartbeats show a dead coordinator.
                        .setStartToCloseTimeout(Duration.ofDays(30))
                        .setHeartbeatTimeout(Duration.ofSeconds(10))
                        .setCancellationType(ActivityCancellationType.ABANDON)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumInterval(Duration.ofSeconds(3))
                                .build())
                        .build());
    }
}
