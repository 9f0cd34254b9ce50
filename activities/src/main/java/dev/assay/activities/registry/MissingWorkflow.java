package dev.assay.activities.registry;

import io.grpc.StatusRuntimeException;
import io.temporal.api.errordetails.v1.NamespaceNotFoundFailure;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.serviceclient.StatusUtils;

/** Tells a workflow that does not exist from a server that does not know its namespace yet. The SDK throws alike for both. */
final class MissingWorkflow {
    private MissingWorkflow() {}

    /** Returns only if the workflow really is not there. A server that is starting must not read as "no such record". */
    static void confirm(WorkflowNotFoundException failure) {
        if (failure.getCause() instanceof StatusRuntimeException call
                && StatusUtils.hasFailure(call, NamespaceNotFoundFailure.class)) {
            throw call;
        }
    }
}
