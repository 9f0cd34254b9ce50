package dev.assay.orchestration.protocol1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The start of a job, up to its estimate. */
final class JobEstimateWorkflowV1 implements JobEstimate {
    // Idle hosts answer within moments. If none does, the coordinator's own pace is better than no estimate.
    private static final Duration FOR_A_FIRST_HOST = Duration.ofSeconds(5);

    @Override
    public Forecast run(@Nullable JsonNode input) {
        JobKey key = new JobKey(
                Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
        JournalV1 journal = new JournalV1(JournalV1.Saved.EMPTY);
        JobSpec job;
        Plan plan;
        try {
            job = ProtocolOne.job(input);
            plan = job.isResident()
                    ? new SiteFinderV1(key, job, journal).plan(/* patient= */ false)
                    : Stubs.owner("check the model and the data").prepare(job);
        } catch (InvalidJobException e) {
            throw FailureType.INVALID_JOB.failure(String.valueOf(e.getMessage()));
        }
        JobRunV1 run = new JobRunV1(key, job, CarriedV1.start(plan, journal), new EscrowV1(key, null), new InboxV1());
        try {
            return run.estimate(FOR_A_FIRST_HOST);
        } finally {
            run.releaseHostsRegardless("it was only an estimate");
        }
    }
}
