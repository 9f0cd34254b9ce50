package dev.assay.activities.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.inference.RequestWatch;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import java.util.ArrayList;
import java.util.List;

/** Starts the workflows that follow jobs and requests, and starts again those that were ended from outside. */
final class Archives {
    private final WorkflowClient client;
    private final WorkflowRuns runs;

    Archives(WorkflowClient client) {
        this.client = client;
        this.runs = new WorkflowRuns(client);
    }

    /** Makes sure that the job's archive is running, or has done its work. */
    void followJob(JobEntry entry) {
        JobKey job = entry.job();
        if (isSound(job)) {
            return;
        }
        // By now retention may have deleted the runs that it had exported.
        List<Sealed> exported = new ArrayList<>();
        String next = job.run();
        for (HistoryEvent event : runs.history(JobArchive.id(job), null)
                .filter(Replayer::ran)
                .map(History::getEventsList)
                .orElse(List.of())) {
            List<JsonNode> input = BlobReferences.documents(
                            event.getWorkflowExecutionStartedEventAttributes().getInput())
                    .toList();
            if (input.size() == 3) {
                next = input.get(1).asText();
                BlobReferences.in(input.get(2)).forEach(exported::add);
            }
            for (JsonNode result : BlobReferences.documents(
                            event.getActivityTaskCompletedEventAttributes().getResult())
                    .toList()) {
                if (result.has("nextRunId")) {
                    next = result.get("nextRunId").asText();
                    BlobReferences.in(result).forEach(exported::add);
                }
            }
        }
        start(JobArchive.class, job, "Archives job ", entry, next, exported);
    }

    /** The same for a request. */
    void followRequest(JobKey request) {
        if (!isSound(request)) {
            start(RequestWatch.class, request, "Archives request ", request);
        }
    }

    private boolean isSound(JobKey job) {
        return runs.describe(JobArchive.id(job), null)
                .filter(run -> WorkflowRuns.isOpen(run)
                        || run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED)
                .isPresent();
    }

    private void start(Class<?> type, JobKey job, String summary, Object... input) {
        var options = WorkflowRuns.options(JobArchive.id(job), summary + Markdown.code(job.id()))
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY);
        try {
            var unused = client.newUntypedWorkflowStub(type.getSimpleName(), options.build())
                    .start(input);
        } catch (WorkflowExecutionAlreadyStarted e) {
            // Another caller was first.
        }
    }
}
