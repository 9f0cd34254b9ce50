package dev.assay.client.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.audit.RunHistory;
import dev.assay.client.console.ClientException;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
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

    /** Returns the request's id. */
    public static String start(WorkflowClient client, String job, JsonNode input) {
        String id = InferenceJob.ID_PREFIX + job + "/"
                + UUID.randomUUID().toString().substring(0, 8);
        WorkflowOptions options = Jobs.options(id, "Predicts with the model of " + Markdown.code(job))
                .build();
        client.newUntypedWorkflowStub(InferenceJob.TYPE, options).start(input);
        return id;
    }

    /** Waits for the end through any outage of the cluster, and shows the listener how the request stands meanwhile. */
    public static RequestStatus awaitEnd(WorkflowClient client, String id, Consumer<RequestStatus> listener) {
        WorkflowStub request = client.newUntypedWorkflowStub(id);
        try {
            if (!request.describe().getWorkflowType().equals(InferenceJob.TYPE)) {
                throw unknown(id);
            }
        } catch (WorkflowNotFoundException e) {
            throw unknown(id);
        }
        while (true) {
            try {
                return request.getResult(REFRESH.toMillis(), TimeUnit.MILLISECONDS, RequestStatus.class);
            } catch (WorkflowFailedException e) {
                return unfinished(request, id, e);
            } catch (TimeoutException e) {
                look(request).ifPresent(listener);
            } catch (WorkflowException e) {
                Uninterruptibles.sleepUninterruptibly(REFRESH);
            }
        }
    }

    private static RequestStatus unfinished(WorkflowStub request, String id, WorkflowFailedException failure) {
        Throwable cause = failure.getCause();
        if (cause != null && FailureType.INVALID_JOB.matches(cause)) {
            throw failure;
        }
        if (cause instanceof ApplicationFailure || cause instanceof CanceledFailure) {
            return request.query("status", RequestStatus.class);
        }
        throw ClientException.failed("request " + Text.harmless(id)
                + " was terminated or timed out. What is left of its reward goes back to the owner.");
    }

    private static Optional<RequestStatus> look(WorkflowStub request) {
        try {
            return Optional.of(request.query("status", RequestStatus.class));
        } catch (WorkflowException e) {
            return Optional.empty();
        }
    }

    private static ClientException unknown(String id) {
        return ClientException.badInput("there is no request '" + Text.harmless(id) + "'. Give the id of an "
                + InferenceJob.TYPE + " workflow that Temporal still keeps.");
    }
}
