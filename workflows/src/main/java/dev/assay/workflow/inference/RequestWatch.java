package dev.assay.workflow.inference;

import io.temporal.workflow.WorkflowMethod;
import io.temporal.workflow.WorkflowInterface;
import dev.assay.workflow.message.JobKey;

/** Follows a request with a reward from outside, so that even a termination does not strand its escrow. */
@WorkflowInterface
public interface RequestWatch {
    @WorkflowMethod
    void run(JobKey request);
}
