package dev.assay.activities.registry;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
        JobIndex index = client.newWorkflowStub(JobIndex.class, JobIndex.ID);
        JobIndex.Listing listing = WorkflowRuns.ifExists(index::listing).orElse(JobIndex.Listing.EMPTY);

        return Stream.concat(
                        listing.pages().stream().flatMap(page -> Stream.of(vault.loadRecord(page, JobEntry[].class))),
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
        return load(entry.ending() != null ? entry : archiving(entry).getResult(JobEntry.class));
    }

    /** The same for a limited time. */
    public ArchivedJob awaitArchive(JobEntry entry, Duration wait) throws TimeoutException {
        return load(
                entry.ending() != null
                        ? entry
                        : archiving(entry).getResult(wait.toMillis(), TimeUnit.MILLISECONDS, JobEntry.class));
    }

    private WorkflowStub archiving(JobEntry entry) {
        return client.newUntypedWorkflowStub(JobArchive.id(entry.job()));
    }

    private ArchivedJob load(JobEntry ended) {
        return vault.loadRecord(requireNonNull(ended.ending()).archive(), ArchivedJob.class);
    }

    /** Tells every running job but the one that convicted it that a host is banned. */
    public void announceBan(HostName host, JobKey convictedIn) {
        for (JobEntry entry : all()) {
            if (entry.ending() == null && !entry.job().equals(convictedIn)) {
                TrainingJob job =
                        client.newWorkflowStub(TrainingJob.class, entry.job().id());
                var unusedIfJustEnded = WorkflowRuns.reaches(() -> job.hostBanned(host));
            }
        }
    }

    public List<History> histories(ArchivedJob job) {
        return job.histories().stream().map(this::history).toList();
    }

    /** The runs so far of a job that has not been archived, without those that retention has deleted. */
    public List<History> historiesSoFar(JobKey job) {
        WorkflowRuns kept = new WorkflowRuns(client);
        Deque<History> runs = new ArrayDeque<>();
        Optional<History> run = kept.history(job.id(), null);
        while (run.isPresent()) {
            runs.addFirst(run.get());
            String earlier = run.get()
                    .getEvents(0)
                    .getWorkflowExecutionStartedEventAttributes()
                    .getContinuedExecutionRunId();
            run = earlier.isEmpty() ? Optional.empty() : kept.history(job.id(), earlier);
        }
        return List.copyOf(runs);
    }

    History history(Sealed sealed) {
        try {
            return History.parseFrom(vault.open(sealed, Purpose.RECORDS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void record(JobEntry entry) {
        var options = WorkflowRuns.options(JobIndex.ID, "The list of all jobs. Leave it running");
        WorkflowStub.fromTyped(client.newWorkflowStub(JobIndex.class, options.build()))
                .signalWithStart("record", new Object[] {entry}, new Object[] {JobIndex.Listing.EMPTY});
    }
}
