package dev.assay.orchestration.inference;

import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Follows a request from outside, so that it is archived and its escrow settled however it ends, even by termination. */
@WorkflowInterface
public interface RequestWatch {
    @WorkflowMethod
    void run(JobKey request);
}
