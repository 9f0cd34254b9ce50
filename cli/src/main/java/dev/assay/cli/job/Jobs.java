package dev.assay.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.cli.cluster.Access;
import dev.assay.cli.terminal.CommandException;
import dev.assay.orchestration.archive.JobIndex;
import dev.assay.orchestration.job.Details;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowUpdateException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts and asks jobs through Temporal. */
public final class Jobs {
    private static final int LONGEST_ID = 200;
    private static final Duration RETRY = Duration.ofMillis(200);

    private Jobs() {}

    public static void requireValidId(String id) {
        if (id.isBlank()
                || id.length() > LONGEST_ID
                || !Text.harmless(id).equals(id)
                || id.equals(JobIndex.ID)
                || id.equals(Ledger.ID)
                || id.matches("assay-(host|archive|estimate|predict)/.*")) {
            throw CommandException.badInput("--id takes up to " + LONGEST_ID
                    + " printable characters, and none of the ids of Assay's own workflows.");
        }
    }

    /** Starts a job under the given id, or else under its name with the next free number. */
    public static JobEntry start(
            WorkflowClient client, JobDirectory jobs, JsonNode input, String name, @Nullable String id) {
        Set<String> taken = jobs.all().stream().map(entry -> entry.job().id()).collect(Collectors.toSet());
        Stream<String> candidates = id == null
                ? IntStream.iterate(1, number -> number + 1).mapToObj(number -> name + "-" + number)
                : Stream.of(id);
        return candidates
                .filter(candidate -> !taken.contains(candidate))
                .flatMap(candidate -> tryStart(client, candidate, name, input).stream())
                .findFirst()
                .orElseThrow(() -> CommandException.badInput(
                        "there is a job '" + id + "' already. Choose another --id, or leave it out."));
    }

    /** The job as it stands, from its workflow or from the archive. */
    public static JobStatus status(Access access, JobEntry entry) {
        return entry.ending() == null
                ? workflow(access, entry).status()
                : access.jobs().awaitArchive(entry).result();
    }

    /** Waits until the job has ended and is archived, through any outage of the cluster. */
    public static ArchivedJob awaitEnd(JobDirectory jobs, JobEntry entry) {
        while (true) {
            try {
                return jobs.awaitArchive(entry);
            } catch (WorkflowFailedException e) {
                throw e;
            } catch (WorkflowException | StoreUnavailableException e) {
                // The job has not started its archive yet, or part of the cluster is down.
                Uninterruptibles.sleepUninterruptibly(RETRY);
            }
        }
    }

    /** The same for so long, or else empty. */
    public static Optional<ArchivedJob> endWithin(JobDirectory jobs, JobEntry entry, Duration wait)
            throws InterruptedException {
        try {
            return Optional.of(jobs.awaitArchive(entry, wait));
        } catch (WorkflowFailedException e) {
            throw e;
        } catch (WorkflowException | StoreUnavailableException e) {
            Thread.sleep(RETRY.toMillis());
        } catch (TimeoutException e) {
            // It is still running.
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return Optional.empty();
    }

    /** Empty while the cluster is down. */
    public static Optional<JobStatus> statusIfAnswered(Access access, JobEntry entry) {
        try {
            return Optional.of(status(access, entry));
        } catch (WorkflowException | StoreUnavailableException e) {
            return Optional.empty();
        }
    }

    /** Returns all that has been deposited. */
    public static long deposit(Access access, JobEntry entry, Funding funding) {
        try {
            return workflow(access, entry).deposit(Json.MAPPER.valueToTree(funding));
        } catch (WorkflowUpdateException e) {
            throw LedgerClient.refusal(e);
        } catch (WorkflowNotFoundException e) {
            throw CommandException.badInput("the job has ended, and takes no deposit.");
        }
    }

    /** Returns whether the job was running. */
    public static boolean stop(Access access, JobEntry entry) {
        return tell(entry, workflow(access, entry)::stop);
    }

    /** Returns whether the job was running. */
    public static boolean cancel(Access access, JobEntry entry) {
        return tell(entry, WorkflowStub.fromTyped(workflow(access, entry))::cancel);
    }

    private static boolean tell(JobEntry entry, Runnable message) {
        try {
            if (entry.ending() == null) {
                message.run();
            }
            return entry.ending() == null;
        } catch (WorkflowNotFoundException endedJustNow) {
            return false;
        }
    }

    private static TrainingJob workflow(Access access, JobEntry entry) {
        return access.client().newWorkflowStub(TrainingJob.class, entry.job().id());
    }

    private static Optional<JobEntry> tryStart(WorkflowClient client, String id, String name, JsonNode input) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(Queues.COORDINATOR)
                .setStaticSummary(summary(name, input))
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .build();
        try {
            WorkflowExecution started =
                    client.newUntypedWorkflowStub(TrainingJob.TYPE, options).start(input);
            return Optional.of(new JobEntry(new JobKey(id, started.getRunId()), System.currentTimeMillis(), null));
        } catch (WorkflowExecutionAlreadyStarted e) {
            return Optional.empty();
        }
    }

    private static String summary(String name, JsonNode input) {
        try {
            return Details.summary(JobParser.parse(input));
        } catch (InvalidJobException e) {
            // The workflow says what is wrong.
            return "Trains " + Markdown.code(name);
        }
    }
}
