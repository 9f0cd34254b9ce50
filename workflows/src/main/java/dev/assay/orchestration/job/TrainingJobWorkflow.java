package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import org.jspecify.annotations.Nullable;

/** The job from start to end. Each step's detail is one call away, in {@link Lifecycle} and {@link JobRun}. */
public final class TrainingJobWorkflow implements TrainingJob {
    private final Lifecycle lifecycle;

    public TrainingJobWorkflow(@Nullable JsonNode input, @Nullable JsonNode carried) {
        lifecycle = new Lifecycle(input, Converter.read(carried, Carried.class));
    }

    @Override
    public JobStatus run(@Nullable JsonNode input, @Nullable JsonNode carried) {
        try {
            JobRun job = lifecycle.prepare();
            if (job == null) {
                return lifecycle.settle(JobState.STOPPED);
            }
            Parallel.runUnless(job::mustBreakOff, () -> train(job));
            if (!job.deliverModel()) {
                return lifecycle.continueAsNew(job);
            }
            return lifecycle.settle(job.isFinished() ? JobState.COMPLETED : JobState.STOPPED);
        } catch (InvalidJobException | ActivityFailure | ApplicationFailure | CanceledFailure e) {
            throw lifecycle.fail(e);
        }
    }

    private static void train(JobRun job) {
        job.findHostsAndEstimate();
        try {
            job.reviewConvictedHostsWork();
            while (job.wantsAnotherRound()) {
                job.awaitFunds();
                job.trainVerifyAndAggregate();
                job.reviewConvictedHostsWork();
                job.funds().payWhatIsDue();
                if (job.needsNewRun()) {
                    return;
                }
            }
        } finally {
            job.callOffTasks();
        }
    }

    @Override
    public JobStatus status() {
        return lifecycle.status();
    }

    @Override
    public long deposit(@Nullable JsonNode funding) {
        String request = Workflow.getCurrentUpdateInfo().orElseThrow().getUpdateId();
        return lifecycle.escrow().deposit(Funding.read(funding, request));
    }

    @Override
    public void checkDeposit(@Nullable JsonNode funding) {
        lifecycle.escrow().requireDepositable();
        var unusedUnlessInvalid = Funding.read(funding, "any");
    }

    @Override
    public void stop() {
        lifecycle.inbox().requestStop();
    }

    @Override
    public void hostBanned(HostName host) {
        lifecycle.hostBanned(host);
    }
}
