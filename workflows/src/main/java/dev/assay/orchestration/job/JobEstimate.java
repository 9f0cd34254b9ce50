package dev.assay.orchestration.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.job.Forecast;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Says what a job would take, without training. It holds hosts only while they calibrate. */
@WorkflowInterface
public interface JobEstimate {
    String ID_PREFIX = "assay-estimate/";

    /** Takes the input of a {@link TrainingJob}. */
    @WorkflowMethod
    Forecast run(@Nullable JsonNode input);
}
