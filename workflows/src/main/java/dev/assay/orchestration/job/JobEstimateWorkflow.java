package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Journal;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The start of a job, up to its estimate. */
public final class JobEstimateWorkflow implements JobEstimate {
    // Idle hosts answer within moments. If none does, the coordinator's own pace is better than no estimate.
    private static final Duration FOR_A_FIRST_HOST = Duration.ofSeconds(5);

    @Override
    public Forecast run(@Nullable JsonNode input) {
        JobKey key = new JobKey(
                Workflow.getInfo().getWorkflowId(), Workflow.getInfo().getFirstExecutionRunId());
        Journal journal = new Journal(Journal.Saved.EMPTY);
        JobSpec job;
        Plan plan;
        try {
            job = JobParser.parse(input);
            plan = job.isResident()
                    ? new SiteFinder(key, job, journal).plan(/* patient= */ false)
                    : Stubs.owner("check the model and the data").prepare(job);
        } catch (InvalidJobException e) {
            throw FailureType.INVALID_JOB.failure(String.valueOf(e.getMessage()));
        }
        JobRun run = new JobRun(key, job, Carried.start(plan, journal), new Escrow(key, null), new Inbox());
        try {
            return run.estimate(FOR_A_FIRST_HOST);
        } finally {
            run.releaseHostsRegardless("it was only an estimate");
        }
    }
}
