package dev.assay.orchestration.inference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Queues;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Runs a trained model over some input, on hosts. Its task queue is {@link Queues#COORDINATOR}. */
@WorkflowInterface
public interface InferenceJob {
    String TYPE = "InferenceJob";
    String ID_PREFIX = "assay-predict/";

    /** Runs the request that {@code assay predict --print-input} prints. One that expires returns, and says so. */
    @WorkflowMethod
    RequestStatus run(@Nullable JsonNode input);

    @QueryMethod
    RequestStatus status();
}
