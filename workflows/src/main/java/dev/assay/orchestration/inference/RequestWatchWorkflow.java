package dev.assay.orchestration.inference;

import dev.assay.orchestration.activity.Archives;
import dev.assay.orchestration.activity.Desk;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;

/** Waits for the request to close, and settles what it left open. */
public final class RequestWatchWorkflow implements RequestWatch {
    @Override
    public void run(JobKey request) {
        Sealed history = Archives.on(Queues.ARCHIVE, "wait for the request to close")
                .exportRun(request, request.run())
                .history();
        Desk.at("settle what is left").closeRequest(request, history);
    }
}
