package dev.assay.activities.registry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedRequest;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowTargetOptions;
import io.temporal.internal.common.WorkflowExecutionUtils;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The owner's requests for predictions: the index of them all, and the archive of each that has ended. */
public final class RequestDirectory {
    private final WorkflowClient client;
    private final Vault vault;
    private final IndexClient index;
    private final JobDirectory jobs;

    public RequestDirectory(WorkflowClient client, Vault vault) {
        this.client = client;
        this.vault = vault;
        this.index = new IndexClient(client, vault, IndexClient.Kind.REQUESTS);
        this.jobs = new JobDirectory(client, vault);
    }

    /** Every request, oldest first. */
    public List<JobEntry> all() {
        return index.all();
    }

    /** The latest request with this id, even if only Temporal has it. */
    public Optional<JobEntry> find(String id) {
        return index.find(id);
    }

    /** The request as it stands, from its workflow or from its records. */
    public RequestStatus status(JobEntry entry) {
        if (entry.ending() != null) {
            return archive(entry).result();
        }
        JobKey request = entry.job();
        return new WorkflowRuns(client)
                .history(request.id(), request.run())
                .map(run -> WorkflowExecutionUtils.isWorkflowExecutionClosedEvent(WorkflowRuns.last(run))
                        ? result(request, run)
                        : query(request))
                // No coordinator ran between its close and its deletion.
                .orElseGet(() -> RequestStatus.unprepared(request.id()).closed());
    }

    /** Asks a request that is running. */
    public RequestStatus query(JobKey request) {
        return workflow(request).query("status", RequestStatus.class);
    }

    /** Returns whether the request was running. */
    public boolean cancel(JobEntry entry) {
        return !status(entry).state().ended() && WorkflowRuns.reaches(workflow(entry.job())::cancel);
    }

    /** Waits so long for the request to end and be archived. Empty if Temporal deleted it before that. */
    public Optional<EndedRequest> awaitEnd(JobEntry entry, Duration wait) throws TimeoutException {
        if (entry.ending() != null) {
            return load(entry);
        }
        JobKey request = entry.job();
        awaitClose(workflow(request), wait);
        if (index.unended().stream().anyMatch(listed -> listed.job().equals(request))) {
            new Archives(client).followRequest(request);
        }
        awaitClose(client.newUntypedWorkflowStub(JobArchive.id(request)), wait);

        // One that was terminated before it began has no archive, and one of protocol 1 may have none.
        return all().stream()
                .filter(listed -> listed.job().equals(request) && listed.ending() != null)
                .findFirst()
                .flatMap(this::load)
                .or(() -> new WorkflowRuns(client)
                        .history(request.id(), request.run())
                        .map(run -> new EndedRequest(result(request, run), run)));
    }

    ArchivedRequest archive(JobEntry ended) {
        return vault.loadRecord(requireNonNull(ended.ending()).archive(), ArchivedRequest.class);
    }

    void record(JobEntry entry) {
        index.record(entry);
    }

    /** How a request ended, by the history of its closed run. */
    RequestStatus result(JobKey request, History run) {
        HistoryEvent close = WorkflowRuns.last(run);
        if (close.hasWorkflowExecutionCompletedEventAttributes()) {
            return WorkflowRuns.first(
                    close.getWorkflowExecutionCompletedEventAttributes().getResult(), RequestStatus.class);
        }
        RequestStatus unknown = RequestStatus.unprepared(request.id());
        try {
            return Replayer.request(client, request.id(), run)
                    .map(InferenceJob::status)
                    .orElse(unknown)
                    .closed();
        } catch (IllegalStateException e) {
            // A history that does not replay may be why it was terminated. Its escrow goes back to the owner.
            return unknown.closed();
        }
    }

    private Optional<EndedRequest> load(JobEntry ended) {
        ArchivedRequest archive = archive(ended);
        return Optional.ofNullable(archive.history())
                .map(history -> new EndedRequest(archive.result(), jobs.history(history)));
    }

    private WorkflowStub workflow(JobKey request) {
        return client.newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                .setWorkflowId(request.id())
                .setRunId(request.run())
                .build());
    }

    private static void awaitClose(WorkflowStub workflow, Duration wait) throws TimeoutException {
        try {
            workflow.getResult(wait.toMillis(), TimeUnit.MILLISECONDS, JsonNode.class);
        } catch (WorkflowFailedException e) {
            // That is a close too, and the records say how it came about.
        } catch (WorkflowNotFoundException e) {
            WorkflowRuns.requireNamespace(e);
        }
    }
}
