package dev.assay.orchestration.activity;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Calls the {@link BankActivities} from a workflow. They are retried until they work. */
public final class Bank {
    private Bank() {}

    public static BankActivities at(String summary) {
        return Workflow.newActivityStub(
                BankActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        // Each is one call, so one that takes longer went to a coordinator that has died.
                        .setStartToCloseTimeout(Duration.ofSeconds(10))
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setMaximumInterval(Duration.ofSeconds(3))
                                .build())
                        .build());
    }
}
