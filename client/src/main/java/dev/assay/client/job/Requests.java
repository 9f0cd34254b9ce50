package dev.assay.client.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.EndedRequest;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.audit.RunHistory;
import dev.assay.client.console.ClientException;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Starts and follows requests for predictions through Temporal. */
public final class Requests {
    private static final Duration REFRESH = Duration.ofSeconds(1);

    private Requests() {}

    /** The model that an ended job delivered. Its definition is in the job's input, which the archive has. */
    public static RequestPacker.Trained model(JobDirectory jobs, ArchivedJob job) {
        JobStatus result = job.result();
        JobStatus.Stored stored = result.stored();
        if (!result.state().hasModel() || stored == null || result.weightsSha256() == null) {
            throw ClientException.badInput("job " + Text.harmless(result.id()) + " is " + result.state()
                    + ", and has no model. Name one that completed or was stopped.");
        }
        JobSpec spec = RunHistory.job(RunHistory.all(
                jobs.histories(new ArchivedJob(result, job.histories().subList(0, 1)))));
        return new RequestPacker.Trained(spec, new Weights(stored.weights(), result.weightsSha256()), stored.dataset());
    }

    public static JobEntry start(WorkflowClient client, String job, JsonNode input) {
        String id = InferenceJob.ID_PREFIX + job + "/"
                + UUID.randomUUID().toString().substring(0, 8);
        WorkflowOptions options = Jobs.options(id, "Predicts with the model of " + Markdown.code(job))
                .build();
        WorkflowExecution started =
                client.newUntypedWorkflowStub(InferenceJob.TYPE, options).start(input);
        return new JobEntry(new JobKey(id, started.getRunId()), System.currentTimeMillis(), null);
    }

    /** Waits for the end and the archive through any outage of the cluster, and shows the listener how the request stands meanwhile. */
    public static EndedRequest awaitEnd(RequestDirectory requests, JobEntry entry, Consumer<RequestStatus> listener) {
        while (true) {
            try {
                return requests.awaitEnd(entry, REFRESH)
                        .orElseThrow(() -> ClientException.failed("Temporal deleted request "
                                + Text.harmless(entry.job().id())
                                + " before a coordinator could archive it. Ask again."));
            } catch (TimeoutException e) {
                look(requests, entry).ifPresent(listener);
            } catch (WorkflowException | StatusRuntimeException | StoreUnavailableException e) {
                Uninterruptibles.sleepUninterruptibly(REFRESH);
            }
        }
    }

    private static Optional<RequestStatus> look(RequestDirectory requests, JobEntry entry) {
        try {
            return Optional.of(requests.query(entry.job()));
        } catch (WorkflowException e) {
            return Optional.empty();
        }
    }
}
