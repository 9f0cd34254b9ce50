package dev.assay.activities.registry;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.inference.RequestStatus;
import io.temporal.api.history.v1.History;

/** A request that has closed: how it ended, and the history of its one run. */
public record EndedRequest(RequestStatus result, History history) {
    /** Whether it failed for its input, or for want of the credits that it offered. */
    public boolean wasRefused() {
        return WorkflowRuns.last(history)
                .getWorkflowExecutionFailedEventAttributes()
                .getFailure()
                .getApplicationFailureInfo()
                .getType()
                .equals(FailureType.INVALID_JOB.name());
    }
}
