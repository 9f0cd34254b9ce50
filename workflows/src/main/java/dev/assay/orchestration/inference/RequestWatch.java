package dev.assay.orchestration.inference;

import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Follows a request with a reward from outside, so that even a termination does not strand its escrow. */
@WorkflowInterface
public interface RequestWatch {
    @WorkflowMethod
    void run(JobKey request);
}
