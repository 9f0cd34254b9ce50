package dev.assay.orchestration.activity;

import io.temporal.activity.ActivityCancellationType;
import io.temporal.activity.ActivityOptions;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

/** Calls the owner's activities from a workflow, each under a summary for the Temporal UI and the auditor. */
public final class Stubs {
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private Stubs() {}

    public static OwnerActivities owner(String summary) {
        return Workflow.newActivityStub(OwnerActivities.class, lengthy(summary));
    }

    /** For a call that the job can do without, and so gives up on. */
    public static OwnerActivities ownerInPassing(String summary) {
        return Workflow.newActivityStub(
                OwnerActivities.class,
                lengthy(summary).toBuilder()
                        .setScheduleToCloseTimeout(Duration.ofMinutes(2))
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(2).build())
                        .build());
    }

    /** One try in this process. It holds up the whole workflow while it runs, so it is only for what takes moments. */
    public static OwnerActivities ownerLocally(String summary) {
        return Workflow.newLocalActivityStub(
                OwnerActivities.class,
                LocalActivityOptions.newBuilder()
                        .setSummary(summary)
                        .setStartToCloseTimeout(Duration.ofSeconds(5))
                        .setRetryOptions(
                                RetryOptions.newBuilder().setMaximumAttempts(1).build())
                        .build());
    }

    public static RequestActivities requests(String summary) {
        return Workflow.newActivityStub(RequestActivities.class, lengthy(summary));
    }

    /** Each is one call to the ledger, so one that takes longer than a silence went to a coordinator that has died. */
    public static BankActivities bank(String summary) {
        return Workflow.newActivityStub(
                BankActivities.class,
                retried(summary).setStartToCloseTimeout(SILENCE).build());
    }

    /** For an escrow on a chain, where a call lasts until it is confirmed. */
    public static BankActivities bankOnChain(String summary) {
        return Workflow.newActivityStub(BankActivities.class, lengthy(summary));
    }

    public static ChainActivities chain(String summary) {
        return Workflow.newActivityStub(ChainActivities.class, lengthy(summary));
    }

    /** As {@link #bank}, with a few such calls. */
    public static SweepActivities sweep(String summary) {
        return Workflow.newActivityStub(
                SweepActivities.class,
                retried(summary).setStartToCloseTimeout(SILENCE.multipliedBy(2)).build());
    }

    /** Asks again at these intervals until there is an answer. */
    public static WaitingActivities waiting(String summary, Duration interval) {
        return Workflow.newActivityStub(
                WaitingActivities.class,
                ActivityOptions.newBuilder()
                        .setSummary(summary)
                        .setStartToCloseTimeout(SILENCE.multipliedBy(2))
                        .setCancellationType(ActivityCancellationType.ABANDON)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setInitialInterval(interval)
                                .setBackoffCoefficient(1)
                                .build())
                        .build());
    }

    /** An export waits as long as its run lasts. */
    public static ArchiveActivities archive(String queue, String summary) {
        return Workflow.newActivityStub(
                ArchiveActivities.class,
                retried(summary)
                        .setTaskQueue(queue)
                        .setStartToCloseTimeout(Duration.ofDays(365))
                        .setHeartbeatTimeout(SILENCE)
                        .build());
    }

    /** The referee can take as long as a host, so only heartbeats show a dead coordinator. */
    private static ActivityOptions lengthy(String summary) {
        return retried(summary)
                .setStartToCloseTimeout(Duration.ofDays(30))
                .setHeartbeatTimeout(SILENCE)
                // One that is no longer wanted learns so from a heartbeat, when the run closes.
                .setCancellationType(ActivityCancellationType.ABANDON)
                .build();
    }

    /** For ever: the owner's side comes back. */
    private static ActivityOptions.Builder retried(String summary) {
        return ActivityOptions.newBuilder()
                .setSummary(summary)
                .setRetryOptions(RetryOptions.newBuilder()
                        .setMaximumInterval(Duration.ofSeconds(3))
                        .build());
    }
}
