package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.JobKey;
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
        JobRun run = new JobRun(key, prepare(key, input), new Escrow(key), new ReceivedSignals());
        try {
            return run.estimate(FOR_A_FIRST_HOST);
        } finally {
            run.hosts().releaseRegardless("it was only an estimate");
        }
    }

    private static Carried prepare(JobKey key, @Nullable JsonNode input) {
        Journal journal = new Journal(Journal.Saved.EMPTY);
        JobSpec job = Stubs.owner("read the job file").readJob(input);
        return Carried.start(job, DataLocation.of(job).plan(key, journal, null), journal, null);
    }
}
