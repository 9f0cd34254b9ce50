package dev.assay.activities.registry;

import com.google.protobuf.util.Timestamps;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.archive.JobIndexWorkflow;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.JobKey;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.client.WorkflowClient;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One of the two {@link JobIndex} workflows: that of the jobs, or that of the requests. */
final class IndexClient {
    private static final KeptWorkflow.Kind<JobIndex, JobIndex.Listing> INDEX = new KeptWorkflow.Kind<>(
            JobIndex.class, JobIndex.Listing.class, JobIndex.Listing.EMPTY, JobIndexWorkflow::new, JobIndex::listing);

    private final WorkflowRuns runs;
    private final KeptWorkflow<JobIndex, JobIndex.Listing> index;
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
        this.runs = new WorkflowRuns(client);
        this.index = new KeptWorkflow<>(
                client, vault, INDEX, kind.indexId, "The list of all " + kind.plural + ". Leave it running");
        this.vault = vault;
        this.kind = kind;
    }

    /** Oldest first. */
    List<JobEntry> all() {
        JobIndex.Listing listing = index.state();

        return Stream.concat(
                        listing.pages().stream().flatMap(page -> Stream.of(vault.loadRecord(page, JobEntry[].class))),
                        listing.recent().stream())
                .sorted(Comparator.comparingLong(JobEntry::startedEpochMillis))
                .toList();
    }

    /** Those that are not archived yet. */
    List<JobEntry> unended() {
        return index.state().recent().stream()
                .filter(entry -> entry.ending() == null)
                .toList();
    }

    /** The latest with this id, even if it is too new to be in the index, or else the one with this {@link JobKey#address}. */
    Optional<JobEntry> find(String id) {
        List<JobEntry> all = all();
        List<JobEntry> listed =
                all.stream().filter(entry -> entry.job().id().equals(id)).toList();
        return inTemporal(id)
                .map(live -> listed.stream()
                        .filter(entry -> entry.job().equals(live.job()))
                        .findFirst()
                        .orElse(live))
                .or(() -> listed.stream().reduce((earlier, later) -> later))
                .or(() -> all.stream()
                        .filter(entry -> entry.job().address().equals(id))
                        .findFirst());
    }

    /** Whether the id leads to this one in Temporal, and not to another or to none. */
    boolean ownsItsId(JobKey job) {
        return inTemporal(job.id()).filter(live -> live.job().equals(job)).isPresent();
    }

    void copy() {
        index.copy();
    }

    void record(JobEntry entry) {
        index.tell(workflow -> workflow.record(entry));
    }

    private Optional<JobEntry> inTemporal(String id) {
        return runs.start(id, null)
                .filter(first -> first.getWorkflowExecutionStartedEventAttributes()
                        .getWorkflowType()
                        .getName()
                        .equals(kind.workflowType))
                .map(first -> new JobEntry(
                        new JobKey(id, kind.run(first.getWorkflowExecutionStartedEventAttributes())),
                        Timestamps.toMillis(first.getEventTime()),
                        null));
    }
}
