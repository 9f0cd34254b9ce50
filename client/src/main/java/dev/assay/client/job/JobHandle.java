package dev.assay.client.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.audit.Bundle;
import dev.assay.audit.VerifyResult;
import dev.assay.audit.report.Report;
import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.Shell;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.packing.CheckedJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.Converter;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.host.Presence;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepStatus;
import io.grpc.StatusRuntimeException;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowQueryException;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowUpdateException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One job in a cluster, as the Java API and the commands both ask and tell it. The entry is as old as the handle. */
public record JobHandle(Connection cluster, JobEntry entry) {
    public static JobHandle find(Connection cluster, String id) {
        Optional<JobEntry> found = cluster.jobs().find(id);
        if (found.isEmpty() && SweepHandle.find(cluster, id).isPresent()) {
            throw ClientException.badInput("'" + Text.harmless(id)
                    + "' is a sweep, and this takes one job. 'assay status " + Shell.word(id) + "' lists its jobs.");
        }
        return found.map(entry -> new JobHandle(cluster, entry))
                .orElseThrow(
                        () -> ClientException.badInput(
                                cluster.requests().find(id).isEmpty()
                                        ? "there is no job '" + Text.harmless(id) + "'. 'assay jobs' lists them."
                                        : "'" + Text.harmless(id)
                                                + "' is a request for predictions, and this takes a job. 'assay predict "
                                                + Shell.word(id)
                                                + " --resume --out FILE' waits for its output, and status, cancel, logs and audit take its id."));
    }

    /** The same, or for the id of a sweep that has ended its best job. */
    public static JobHandle findOrBest(Connection cluster, String id) {
        return find(
                cluster,
                SweepHandle.find(cluster, id)
                        .map(SweepHandle::status)
                        .filter(sweep -> sweep.state().ended())
                        .map(SweepStatus::best)
                        .orElse(id));
    }

    /** Packs the job and starts it, under this id or else under its name with a number. */
    public static JobHandle start(Connection cluster, CheckedJob job, @Nullable String id) throws IOException {
        return start(
                cluster, job.pack(cluster.vault(), cluster.jobs()), job.spec().name(), id);
    }

    /** The same for a job that is packed. */
    public static JobHandle start(Connection cluster, JsonNode input, String name, @Nullable String id) {
        return new JobHandle(cluster, Jobs.start(cluster.client(), cluster.jobs(), input, name, id));
    }

    public String id() {
        return entry.job().id();
    }

    /** Whether the job had ended, and was in the archive, when the handle was made. */
    public boolean isArchived() {
        return entry.ending() != null;
    }

    public boolean isRunning() {
        return !isArchived() && !status().state().ended();
    }

    /** The job as it stands, from its workflow or from the archive. */
    public JobStatus status() {
        if (!isArchived()) {
            try {
                JobStatus status = workflow().status();
                if (status.key().equals(entry.job())
                        && (status.state().ended() || cluster.jobs().isOpen(entry.job()))) {
                    return status;
                }
            } catch (WorkflowNotFoundException | WorkflowQueryException e) {
                if (cluster.jobs().isOpen(entry.job())) {
                    throw e;
                }
            }
        }
        return archive().result();
    }

    /** Empty while the cluster is down. */
    public Optional<JobStatus> statusIfAnswered() {
        try {
            return Optional.of(status());
        } catch (WorkflowException | StatusRuntimeException | StoreUnavailableException e) {
            return Optional.empty();
        }
    }

    /** What the first few trainers say of their steps. Nothing checks it. */
    public List<String> hostsWords(JobStatus status, int most) {
        return status.shards().stream()
                .filter(shard -> shard.stage() == JobStatus.Stage.TRAINING)
                .flatMap(shard -> Stream.ofNullable(shard.host()))
                .limit(most)
                .flatMap(host -> word(host).map(word -> host + " says: " + Text.harmless(word)).stream())
                .toList();
    }

    /** That of a job that has ended. It fails if part of the cluster is down. */
    public ArchivedJob archive() {
        return cluster.jobs().awaitArchive(entry);
    }

    /** Waits until the job has ended and is archived, through any outage of the cluster. */
    public ArchivedJob awaitEnd() {
        return Jobs.awaitEnd(cluster.jobs(), entry);
    }

    /** The same for so long, or else empty. */
    public Optional<ArchivedJob> endWithin(Duration wait) throws InterruptedException {
        try {
            return Optional.of(cluster.jobs().awaitArchive(entry, wait));
        } catch (WorkflowException | StatusRuntimeException | StoreUnavailableException e) {
            Thread.sleep(Jobs.RETRY.toMillis());
        } catch (TimeoutException e) {
            // It is still running.
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return Optional.empty();
    }

    /** Returns all that has been deposited. */
    public long deposit(Funding funding) {
        try {
            if (isOpen()) {
                return workflow().deposit(Json.MAPPER.valueToTree(funding));
            }
        } catch (WorkflowUpdateException e) {
            throw LedgerClient.refusal(e);
        } catch (WorkflowNotFoundException e) {
            // It has just ended.
        }
        throw ClientException.badInput("the job has ended, and takes no deposit.");
    }

    /** Returns whether the job was running. */
    public boolean stop() {
        return tell(workflow()::stop);
    }

    /** Returns whether the job was running. */
    public boolean cancel() {
        return tell(WorkflowStub.fromTyped(workflow())::cancel);
    }

    /** The report on the job so far, or on all of it if it has ended. */
    public Report report() {
        JobStatus status = isArchived() ? null : status();
        if (status != null && !status.state().ended()) {
            return Report.of(status, cluster.jobs().historiesSoFar(entry.job()), List.of());
        }
        ArchivedJob job = awaitEnd();
        return Report.of(job.result(), cluster.jobs().histories(job), ClassNames.of(job.result(), cluster.vault()));
    }

    /** The evidence of a job that has ended. */
    public Bundle bundle() {
        if (isRunning()) {
            throw ClientException.badInput(
                    "the job is still running. 'assay result " + Shell.word(id()) + "' waits for its end.");
        }
        ArchivedJob job = archive();
        return new Verifying(cluster, job.result()).bundle(cluster.jobs().histories(job));
    }

    /** For a job that has ended. */
    public void requireNotShownFalse() {
        new Verifying(cluster, status()).verdict().map(VerifyResult::repaired).ifPresent(repaired -> {
            throw ClientException.badInput("'assay verify' has shown the model of job " + Text.harmless(id())
                    + " to be false. Job " + Text.harmless(repaired) + " has the true one.");
        });
    }

    /** What the job was started with. Each run has it. */
    JsonNode input() {
        if (isArchived() && archive().histories().isEmpty()) {
            return MissingNode.getInstance();
        }
        HistoryEvent start = isArchived()
                ? cluster.jobs()
                        .histories(
                                new ArchivedJob(status(), archive().histories().subList(0, 1)))
                        .get(0)
                        .getEvents(0)
                : cluster.client().streamHistory(id()).findFirst().orElseThrow();
        return Objects.requireNonNullElse(
                Converter.JSON.fromPayloads(
                        0,
                        Optional.of(start.getWorkflowExecutionStartedEventAttributes()
                                .getInput()),
                        JsonNode.class,
                        JsonNode.class),
                MissingNode.getInstance());
    }

    private Optional<String> word(HostName host) {
        try {
            return Optional.ofNullable(cluster.hosts().contact(host).presence())
                    .filter(said -> id().equals(said.job()))
                    .map(Presence::detail);
        } catch (StatusRuntimeException e) {
            return Optional.empty();
        }
    }

    private boolean tell(Runnable message) {
        try {
            boolean open = isOpen();
            if (open) {
                message.run();
            }
            return open;
        } catch (WorkflowNotFoundException endedJustNow) {
            return false;
        }
    }

    /** Once it has ended, its id may be another job's. */
    private boolean isOpen() {
        return !isArchived() && cluster.jobs().isOpen(entry.job());
    }

    private TrainingJob workflow() {
        return cluster.client().newWorkflowStub(TrainingJob.class, id());
    }
}
