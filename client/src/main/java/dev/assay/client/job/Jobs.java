package dev.assay.client.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.JobDirectory;
import dev.assay.activities.registry.RunGuard;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.client.packing.CheckedJob;
import dev.assay.orchestration.job.Details;
import dev.assay.orchestration.job.JobEstimate;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobParser;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts jobs and estimates through Temporal, and waits for their end. */
public final class Jobs {
    private static final int LONGEST_ID = 200;
    static final Duration RETRY = Duration.ofMillis(200);

    private Jobs() {}

    public static void requireValidId(String id) {
        if (id.isBlank()
                || id.length() > LONGEST_ID
                || !Text.harmless(id).equals(id)
                || RunGuard.isReserved(id)
                || id.matches("assay-(estimate|predict)/.*")) {
            throw ClientException.badInput("--id takes up to " + LONGEST_ID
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
                .orElseThrow(() -> ClientException.badInput(
                        "there is a job '" + id + "' already. Choose another --id, or leave it out."));
    }

    /** Waits until the job has ended and is archived, through any outage of the cluster. */
    public static ArchivedJob awaitEnd(JobDirectory jobs, JobEntry entry) {
        while (true) {
            try {
                return jobs.awaitArchive(entry);
            } catch (WorkflowException | StatusRuntimeException | StoreUnavailableException e) {
                // The job has not started its archive yet, or part of the cluster is down.
                Uninterruptibles.sleepUninterruptibly(RETRY);
            }
        }
    }

    /** Packs the job, and has idle hosts each run a short probe of it. */
    public static Forecast estimate(Connection cluster, CheckedJob job) throws IOException {
        WorkflowOptions options = options(
                        JobEstimate.ID_PREFIX + UUID.randomUUID(),
                        "Estimates " + Markdown.code(job.spec().name()))
                .build();
        return cluster.client()
                .newWorkflowStub(JobEstimate.class, options)
                .run(job.pack(cluster.vault(), cluster.jobs()));
    }

    static WorkflowOptions.Builder options(String id, String summary) {
        return WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(Queues.COORDINATOR)
                .setStaticSummary(summary);
    }

    private static Optional<JobEntry> tryStart(WorkflowClient client, String id, String name, JsonNode input) {
        WorkflowOptions options = options(id, summary(name, input))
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
