package dev.assay.orchestration.activity;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.waiting.HostLine;
import dev.assay.workflow.waiting.HostNeeds;
import dev.assay.workflow.waiting.Obstacle;
import io.temporal.activity.ActivityInterface;
import io.temporal.failure.ApplicationErrorCategory;
import io.temporal.failure.ApplicationFailure;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For a job that waits for hosts. One that has nothing to say yet fails and is retried, which adds nothing to a history. */
@ActivityInterface
public interface WaitingActivities {
    /** What stands between each known host and the job, once that is other than what the job has seen. */
    Map<HostName, Obstacle> lookAtHosts(HostNeeds needs, @Nullable Map<HostName, Obstacle> seen);

    HostLine.Turn awaitTurn(HostLine.Request request);

    void renewTurn(JobKey job);

    void endTurn(JobKey job);

    static ApplicationFailure notYet() {
        ApplicationFailure failure = ApplicationFailure.newBuilder()
                .setMessage("the job is waiting for hosts")
                .setType("NotYet")
                .setCategory(ApplicationErrorCategory.BENIGN)
                .build();
        failure.setStackTrace(new StackTraceElement[0]);
        return failure;
    }
}
