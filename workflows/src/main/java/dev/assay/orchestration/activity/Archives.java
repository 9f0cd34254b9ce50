package dev.assay.orchestration.activity;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Makes the stubs of the {@link ArchiveActivities}. */
public final class Archives {
    private Archives() {}

    public static ArchiveActivities on(String queue, String summary) {
        return Workflow.newActivityStub(
                ArchiveActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(queue)
                        .setSummary(summary)
                        // An export waits as long as its run lasts, so only the heartbeats show a dead coordinator.
                        .setStartToCloseTimeout(Duration.ofDays(365))
                        .setHeartbeatTimeout(Duration.ofSeconds(10))
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumInterval(Duration.ofSeconds(5))
                                .build())
                        .build());
    }
}
