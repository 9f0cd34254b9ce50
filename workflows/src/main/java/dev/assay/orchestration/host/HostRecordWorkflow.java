package dev.assay.orchestration.host;

import dev.assay.orchestration.activity.PresenceActivities;
import dev.assay.workflow.host.Announcement;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostLog;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.JobKey;
import io.temporal.activity.ActivityOptions;
import io.temporal.common.RetryOptions;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInit;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps one presence activity running on the host, and starts it afresh whenever the host has news to hear. */
public final class HostRecordWorkflow implements HostRecord {
    // The gateway notices a silent host far sooner. This is for when the gateway is gone too.
    private static final Duration SILENCE_UNTIL_OFFLINE = Duration.ofMinutes(1);
    private static final int EVENTS_PER_RUN = 500;

    private HostFile file;
    private boolean news;

    @WorkflowInit
    public HostRecordWorkflow(HostFile file) {
        this.file = file;
    }

    @Override
    public void run(HostFile initial) {
        while (!isFull()) {
            news = false;
            CancellationScope attendance = Workflow.newCancellationScope(this::attend);
            attendance.run();
            Workflow.await(() -> news || isFull());
            attendance.cancel();
        }
        Workflow.continueAsNew(file);
    }

    private static boolean isFull() {
        return Workflow.getInfo().getHistoryLength() >= EVENTS_PER_RUN;
    }

    private void attend() {
        HostStanding standing = file.standing();
        if (standing == null || standing.revoked()) {
            return;
        }
        PresenceActivities presence = Workflow.newActivityStub(
                PresenceActivities.class,
                ActivityOptions.newBuilder()
                        .setTaskQueue(standing.identity().name().queue())
                        .setSummary("its heartbeats say what the host is doing")
                        .setStartToCloseTimeout(Duration.ofDays(365))
                        .setHeartbeatTimeout(SILENCE_UNTIL_OFFLINE)
                        .setRetryOptions(RetryOptions.newBuilder()
                                .setBackoffCoefficient(1)
                                .build())
                        .build());
        // A host that ends its presence is offline until it connects again.
        Promise<Void> unused = Async.procedure(presence::attend, standing).exceptionally(failure -> null);
    }

    @Override
    public void enrol(Enrolment enrolment) {
        file = enrolment == null ? file : file.enrolled(enrolment);
    }

    @Override
    public void connected() {
        news = true;
    }

    @Override
    public void announced(Announcement announcement) {
        file = announcement == null ? file : file.announced(announcement);
    }

    @Override
    public void ban(String reason) {
        file = file.banned(Objects.toString(reason, "banned by the owner"));
        news = true;
    }

    @Override
    public void unban() {
        file = file.unbanned();
        news = true;
    }

    @Override
    public void revoke(long epochMillis) {
        file = file.revoked(epochMillis);
        news = true;
    }

    @Override
    public void logged(HostLog log) {
        file = log == null ? file : file.logged(log);
    }

    @Override
    public HostFile file() {
        return new HostFile(file.standing(), file.revokedEpochMillis(), List.of(), file.datasets());
    }

    @Override
    public @Nullable HostLog log(JobKey job) {
        return file.logs().stream()
                .filter(log -> log.job().equals(job))
                .findFirst()
                .orElse(null);
    }
}
