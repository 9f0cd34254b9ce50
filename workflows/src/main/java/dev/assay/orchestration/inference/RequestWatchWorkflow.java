package dev.assay.orchestration.inference;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;

/** Waits for the request to close, archives it, and settles what it left open. */
public final class RequestWatchWorkflow implements RequestWatch {
    @Override
    public void run(JobKey request) {
        Sealed history = Stubs.archive(Queues.ARCHIVE, "wait for the request to close")
                .exportRun(request, request.run())
                .history();
        Stubs.requests("store the result, and settle what is left").closeRequest(request, history);
    }
}
