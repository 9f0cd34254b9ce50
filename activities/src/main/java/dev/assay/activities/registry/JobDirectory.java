package dev.assay.activities.registry;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.archive.JobArchive;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.api.history.v1.History;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The owner's jobs: the index of them all, and the archive of each that has ended. */
public final class JobDirectory {
    private final WorkflowClient client;
    private final Vault vault;
    private final IndexClient index;

    public JobDirectory(WorkflowClient client, Vault vault) {
        this.client = client;
        this.vault = vault;
        this.index = new IndexClient(client, vault, IndexClient.Kind.JOBS);
    }

    /** Every job, oldest first. */
    public List<JobEntry> all() {
        return index.all();
    }

    /** The latest job with this id, even if it is too new to be in the index. */
    public Optional<JobEntry> find(String id) {
        return index.find(id);
    }

    /** Waits until the job has ended and is archived. */
    public ArchivedJob awaitArchive(JobEntry entry) {
        JobEntry known = entry;
        while (known.ending() == null) {
            try {
                known = archiving(entry).getResult(JobEntry.class);
            } catch (WorkflowFailedException | WorkflowNotFoundException e) {
                known = withoutItsArchive(entry, e);
            }
        }
        return load(known);
    }

    /** The same for a limited time. */
    public ArchivedJob awaitArchive(JobEntry entry, Duration wait) throws TimeoutException {
        JobEntry known = entry;
        while (known.ending() == null) {
            try {
                known = archiving(entry).getResult(wait.toMillis(), TimeUnit.MILLISECONDS, JobEntry.class);
            } catch (WorkflowFailedException | WorkflowNotFoundException e) {
                known = withoutItsArchive(entry, e);
            }
        }
        return load(known);
    }

    /** Whether a message to its id would reach it. */
    public boolean isOpen(JobKey job) {
        return index.ownsItsId(job)
                && new WorkflowRuns(client)
                        .describe(job.id(), null)
                        .filter(WorkflowRuns::isOpen)
                        .isPresent();
    }

    /** The entry as the index has it. Unless the job is archived, or has yet to start its archive, that is started. */
    private JobEntry withoutItsArchive(JobEntry entry, WorkflowException missing) {
        if (missing instanceof WorkflowNotFoundException && isOpen(entry.job())) {
            throw missing;
        }
        JobEntry listed = find(entry.job().address()).orElse(entry);
        if (listed.ending() == null) {
            new Archives(client).followJob(listed);
        }
        return listed;
    }

    /** The first run that Temporal has of a job which has gone on after a run that was deleted. */
    Optional<String> runAfterGap(JobKey job, String deleted) {
        if (!index.ownsItsId(job) || wasReset(job)) {
            return Optional.empty();
        }
        return historiesSoFar(job).stream()
                .findFirst()
                .map(run -> run.getEvents(0)
                        .getWorkflowExecutionStartedEventAttributes()
                        .getOriginalExecutionRunId())
                .filter(run -> !run.equals(deleted));
    }

    boolean wasReset(JobKey job) {
        WorkflowRuns runs = new WorkflowRuns(client);
        return index.ownsItsId(job)
                && runs.describe(job.id(), null)
                        .filter(latest ->
                                runs.isReset(job.id(), latest.getExecution().getRunId()))
                        .isPresent();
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

    /** Each run, followed by its groups. */
    public List<History> histories(ArchivedJob job) {
        return job.histories().stream().flatMap(run -> withGroups(run).stream()).toList();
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
        return withGroups(sealed).get(0);
    }

    List<History> withGroups(Sealed sealed) {
        try {
            return RunWithGroups.split(History.parseFrom(vault.open(sealed, Purpose.RECORDS)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void record(JobEntry entry) {
        index.record(entry);
    }
}
