package dev.assay.workflow.host;

import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;
import java.util.Objects;

/** Keeps one presence activity running on the host, and starts it afresh whenever the host has news to hear. */
public final class HostRecordWorkflow implements HostRecord {
    private static final Duration SILENCE_UNTIL_OFFLINE = Duration.ofSeconds(5);
    private static final int EVENTS_PER_RUN = 500;

    private HostStanding standing;
    private boolean news;

    @WorkflowInit
    public HostRecordWorkflow(HostStanding standing) {
        this.standing = standing;
    }

    @Override
    public void run(HostStanding initial) {
        while (Workflow.getInfo().getHistoryLength() < EVENTS_PER_RUN) {
            news = false;
            CancellationScope attendance = Workflow.newCancellationScope(() -> {
                // A host that ends its presence is offline until it connects again.
                Promise<Void> unused =
                        Async.procedure(presence()::attend, standing).exceptionally(failure -> null);
            });
            attendance.run();
            Workflow.await(() -> news);
            attendance.cancel();
        }
        Workflow.continueAsNew(standing);
    }

    private PresenceActivities presence() {
        return Workflow.newActivityStub(
                PresenceActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(standing.identity().name().queue())
                        .setStartToCloseTimeout(Duration.ofDays(365))
                        .setHeartbeatTimeout(SILENCE_UNTIL_OFFLINE)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setBackoffCoefficient(1)
                                .build())
                        .build());
    }

    @Override
    public void connected() {
        news = true;
    }

    @Override
    public void ban(String reason) {
        standing = new HostStanding(standing.identity(), Objects.toString(reason, "banned by the owner"));
        news = true;
    }

    @Override
    public void unban() {
        standing = new HostStanding(standing.identity(), null);
        news = true;
    }

    @Override
    public HostStanding standing() {
        return standing;
    }
}
