package dev.assay.activities.registry;

import dev.assay.activities.Heartbeat;
import dev.assay.compute.Interrupts;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.activity.ArchiveActivities;
import dev.assay.orchestration.job.Listing;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.Converter;
import dev.assay.store.Vault;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.enums.v1.HistoryEventFilterType;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.serviceclient.MetricsTag;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Exports jobs from Temporal to the store. */
public final class Archiver implements ArchiveActivities {
    static final String DELETED = "its history was deleted from Temporal before it could be archived";

    private final WorkflowClient client;
    private final Vault vault;
    private final JobDirectory jobs;
    private final Settlers settlers;

    public Archiver(WorkflowClient client, Vault vault, Supplier<ChainSettler> chain) {
        this.client = client;
        this.vault = vault;
        this.settlers = new Settlers(client, vault, chain);
        this.jobs = new JobDirectory(client, vault);
    }

    @Override
    public boolean register(JobEntry entry) {
        new Archives(client).followJob(entry);
        jobs.record(entry);
        return isSearchable();
    }

    /** By a search, which a client may make even where it may not list the attributes. */
    private boolean isSearchable() {
        try {
            var unused = client.getWorkflowServiceStubs()
                    .blockingStub()
                    .countWorkflowExecutions(CountWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setQuery(Listing.NAME.getName() + " = '' AND " + Listing.STATE.getName() + " = ''")
                            .build());
            return true;
        } catch (StatusRuntimeException e) {
            return false;
        }
    }

    @Override
    public Exported exportRun(JobKey job, String runId) {
        return Heartbeat.during(heartbeat -> WorkflowRuns.ifKept(() -> awaitClose(job, runId))
                .map(history -> new Exported(
                        vault.seal(
                                RunWithGroups.join(RunWithGroups.fetch(new WorkflowRuns(client), history))
                                        .toByteArray(),
                                Purpose.RECORDS),
                        successor(history)))
                .orElseGet(() -> new Exported(null, jobs.runAfterGap(job, runId).orElse(null))));
    }

    private static @Nullable String successor(History run) {
        HistoryEvent close = WorkflowRuns.last(run);
        return close.hasWorkflowExecutionContinuedAsNewEventAttributes()
                ? close.getWorkflowExecutionContinuedAsNewEventAttributes().getNewExecutionRunId()
                : null;
    }

    @Override
    public JobEntry finish(JobEntry entry, List<Sealed> histories) {
        return Heartbeat.during(heartbeat -> {
            JobStatus result = settle(entry.job(), histories);
            Sealed archive = vault.storeRecord(new ArchivedJob(result, histories));
            var ending = new JobEntry.Ending(result.state(), result.round(), result.accuracy(), result.loss(), archive);
            JobEntry ended = new JobEntry(entry.job(), entry.startedEpochMillis(), ending);
            jobs.record(ended);
            return ended;
        });
    }

    /** A job that was terminated or deleted has left its escrow open. */
    private JobStatus settle(JobKey job, List<Sealed> histories) {
        History last = histories.isEmpty() ? null : jobs.history(histories.get(histories.size() - 1));
        if (last == null || successor(last) != null) {
            return JobStatus.unprepared(job, JobState.FAILED, DELETED, Payments.settled(settlers.settleAsHeld(job)));
        }
        // A run that was terminated before it began has what the one before it ended with.
        JobStatus result = result(
                job,
                Replayer.ran(last) || histories.size() == 1 ? last : jobs.history(histories.get(histories.size() - 2)));
        var unusedIfItHadSettled = settlers.settleIfOpen(job, result.ledger().settlement());
        return result;
    }

    @Override
    public Sealed storeEntries(List<JobEntry> entries) {
        return vault.storeRecord(entries);
    }

    private History awaitClose(JobKey job, String runId) {
        var request = GetWorkflowExecutionHistoryRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(WorkflowRuns.execution(job.id(), runId))
                .setHistoryEventFilterType(HistoryEventFilterType.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT)
                .setWaitNewEvent(true)
                .build();
        // The server holds each of these calls open until the run closes or its long poll ends.
        while (client.getWorkflowServiceStubs()
                        .blockingStub()
                        .withOption(MetricsTag.HISTORY_LONG_POLL_CALL_OPTIONS_KEY, true)
                        .getWorkflowExecutionHistory(request)
                        .getHistory()
                        .getEventsCount()
                == 0) {
            Interrupts.throwIfInterrupted();
        }
        return client.fetchHistory(job.id(), runId).getHistory();
    }

    private JobStatus result(JobKey job, History lastRun) {
        HistoryEvent close = WorkflowRuns.last(lastRun);
        if (close.hasWorkflowExecutionCompletedEventAttributes()) {
            Payloads result =
                    close.getWorkflowExecutionCompletedEventAttributes().getResult();
            return Converter.JSON.fromPayloads(0, Optional.of(result), JobStatus.class, JobStatus.class);
        }

        JobStatus unknown = JobStatus.unprepared(job, JobState.ESTIMATING, null, Payments.running(0, Map.of(), 0));
        try {
            JobStatus last = Replayer.job(client, job.id(), lastRun)
                    .map(TrainingJob::status)
                    .orElse(unknown);
            return jobs.wasReset(job)
                    ? last.closed("a reset in Temporal terminated it, since a job cannot go back. Start a new one")
                    : last.closed();
        } catch (IllegalStateException e) {
            // That may be why it was terminated. Its escrow goes back to the owner.
            return unknown.closed();
        }
    }
}
