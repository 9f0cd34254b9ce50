package dev.assay.activities.registry;

import com.google.protobuf.util.Timestamps;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.JobKey;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One of the two {@link JobIndex} workflows: that of the jobs, or that of the requests. */
final class IndexClient {
    private final WorkflowClient client;
    private final Vault vault;
    private final Kind kind;

    enum Kind {
        JOBS(JobIndex.ID, TrainingJob.TYPE, "jobs"),
        REQUESTS(JobIndex.REQUESTS_ID, InferenceJob.TYPE, "requests for predictions");

        private final String indexId;
        private final String workflowType;
        private final String plural;

        Kind(String indexId, String workflowType, String plural) {
            this.indexId = indexId;
            this.workflowType = workflowType;
            this.plural = plural;
        }

        /** A job goes on through many runs, and each run of a request stands alone. */
        private String run(WorkflowExecutionStartedEventAttributes started) {
            return this == JOBS ? started.getFirstExecutionRunId() : started.getOriginalExecutionRunId();
        }
    }

    IndexClient(WorkflowClient client, Vault vault, Kind kind) {
        this.client = client;
        this.vault = vault;
        this.kind = kind;
    }

    /** Oldest first. */
    List<JobEntry> all() {
        JobIndex index = client.newWorkflowStub(JobIndex.class, kind.indexId);
        JobIndex.Listing listing = WorkflowRuns.ifExists(index::listing).orElse(JobIndex.Listing.EMPTY);

        return Stream.concat(
                        listing.pages().stream().flatMap(page -> Stream.of(vault.loadRecord(page, JobEntry[].class))),
                        listing.recent().stream())
                .sorted(Comparator.comparingLong(JobEntry::startedEpochMillis))
                .toList();
    }

    /** The latest with this id, even if it is too new to be in the index. */
    Optional<JobEntry> find(String id) {
        List<JobEntry> listed =
                all().stream().filter(entry -> entry.job().id().equals(id)).toList();
        return inTemporal(id)
                .map(live -> listed.stream()
                        .filter(entry -> entry.job().equals(live.job()))
                        .findFirst()
                        .orElse(live))
                .or(() -> listed.stream().reduce((earlier, later) -> later));
    }

    void record(JobEntry entry) {
        var options = WorkflowRuns.options(kind.indexId, "The list of all " + kind.plural + ". Leave it running");
        WorkflowStub.fromTyped(client.newWorkflowStub(JobIndex.class, options.build()))
                .signalWithStart("record", new Object[] {entry}, new Object[] {JobIndex.Listing.EMPTY});
    }

    private Optional<JobEntry> inTemporal(String id) {
        try {
            HistoryEvent first = client.streamHistory(id).findFirst().orElseThrow();
            var started = first.getWorkflowExecutionStartedEventAttributes();
            return started.getWorkflowType().getName().equals(kind.workflowType)
                    ? Optional.of(new JobEntry(
                            new JobKey(id, kind.run(started)), Timestamps.toMillis(first.getEventTime()), null))
                    : Optional.empty();
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
