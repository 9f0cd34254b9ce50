package dev.assay.orchestration.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.job.SweepReports;
import dev.assay.workflow.sweep.JobNews;
import dev.assay.workflow.sweep.SweepStatus;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.UpdateMethod;
import io.temporal.workflow.UpdateValidatorMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Runs one {@link TrainingJob} for each of several settings. Job {@code n} has the sweep's id with {@code .n}. */
@WorkflowInterface
public interface Sweep {
    String TYPE = "Sweep";

    /** The input is a {@link SweepSpec}. */
    @WorkflowMethod
    SweepStatus run(@Nullable JsonNode input);

    @QueryMethod
    SweepStatus status();

    /** As {@link TrainingJob#deposit}. */
    @UpdateMethod
    long deposit(@Nullable JsonNode funding);

    @UpdateValidatorMethod(updateName = "deposit")
    void checkDeposit(@Nullable JsonNode funding);

    /** Stops the jobs that are running, and starts no more. */
    @SignalMethod
    void stop();

    /** From its own jobs. */
    @SignalMethod(name = SweepReports.SIGNAL)
    void hear(@Nullable JobNews news);
}
