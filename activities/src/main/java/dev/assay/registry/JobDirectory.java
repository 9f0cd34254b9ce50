package dev.assay.registry;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.assay.store.Records;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobArchive;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.archive.JobIndex;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.job.TrainingJob;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Queues;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The owner's jobs: the index of them all, and the archive of each that has ended. */
public final class JobDirectory {
    private final WorkflowClient client;
    private final Vault vault;

    public JobDirectory(WorkflowClient client, Vault vault) {
        this.client = client;
        this.vault = vault;
    }

    /** Every job, oldest first. */
    public List<JobEntry> all() {
        JobIndex.Listing listing;
        try {
            listing = client.newWorkflowStub(JobIndex.class, JobIndex.ID).listing();
        } catch (WorkflowNotFoundException e) {
            Absence.confirm(e);
            return List.of();
        }
        Records records = new Records(vault);
        return Stream.concat(
                        listing.pages().stream().flatMap(page -> Stream.of(records.load(page, JobEntry[].class))),
                        listing.recent().stream())
                .sorted(Comparator.comparingLong(JobEntry::startedEpochMillis))
                .toList();
    }

    /** The latest job with this id, even if it is too new to be in the index. */
    public Optional<JobEntry> find(String id) {
        List<JobEntry> listed =
                all().stream().filter(entry -> entry.job().id().equals(id)).toList();
        return inTemporal(id)
                .map(live -> listed.stream()
                        .filter(entry -> entry.job().equals(live.job()))
                        .findFirst()
                        .orElse(live))
                .or(() -> listed.stream().reduce((earlier, later) -> later));
    }

    private Optional<JobEntry> inTemporal(String id) {
        try {
            HistoryEvent first = client.streamHistory(id).findFirst().orElseThrow();
            var started = first.getWorkflowExecutionStartedEventAttributes();
            return started.getWorkflowType().getName().equals(TrainingJob.TYPE)
                    ? Optional.of(new JobEntry(
                            new JobKey(id, started.getFirstExecutionRunId()),
                            Timestamps.toMillis(first.getEventTime()),
                            null))
                    : Optional.empty();
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Waits until the job has ended and is archived. */
    public ArchivedJob awaitArchive(JobEntry entry) {
        JobEntry ended = entry.ending() != null
                ? entry
                : client.newUntypedWorkflowStub(JobArchive.id(entry.job())).getResult(JobEntry.class);
        return new Records(vault).load(requireNonNull(ended.ending()).archive(), ArchivedJob.class);
    }

    /** Tells every running job but the one that convicted it that a host is banned. */
    public void announceBan(HostName host, JobKey convictedIn) {
        for (JobEntry entry : all()) {
            if (entry.ending() == null && !entry.job().equals(convictedIn)) {
                try {
                    client.newWorkflowStub(TrainingJob.class, entry.job().id()).hostBanned(host);
                } catch (WorkflowNotFoundException e) {
                    Absence.confirm(e);
                    // It has just ended.
                }
            }
        }
    }

    public List<History> histories(ArchivedJob job) {
        return job.histories().stream().map(this::history).toList();
    }

    History history(Sealed sealed) {
        try {
            return History.parseFrom(vault.open(sealed, Purpose.RECORDS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void record(JobEntry entry) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(JobIndex.ID)
                .setTaskQueue(Queues.COORDINATOR)
                .build();
        WorkflowStub.fromTyped(client.newWorkflowStub(JobIndex.class, options))
                .signalWithStart("record", new Object[] {entry}, new Object[] {JobIndex.Listing.EMPTY});
    }
}
