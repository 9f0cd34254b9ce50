package dev.assay.client.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.client.connection.Connection;
import dev.assay.client.console.ClientException;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.sweep.Sweep;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.sweep.SweepResult;
import dev.assay.workflow.sweep.SweepSpec;
import dev.assay.workflow.sweep.SweepStatus;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowQueryException;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowUpdateException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One sweep in a cluster. Temporal keeps it for as long as it keeps any closed workflow, and its jobs stay for good. */
public record SweepHandle(Connection cluster, String id) {
    /** Empty unless the latest workflow with this id is a sweep. */
    public static Optional<SweepHandle> find(Connection cluster, String id) {
        try {
            String type = cluster.client().newUntypedWorkflowStub(id).describe().getWorkflowType();
            return type.equals(Sweep.TYPE) ? Optional.of(new SweepHandle(cluster, id)) : Optional.empty();
        } catch (WorkflowNotFoundException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** Starts it under the given id, or else under the jobs' name with a number. */
    public static SweepHandle start(Connection cluster, SweepSpec sweep, String name, @Nullable String id) {
        Set<String> taken = cluster.jobs().all().stream()
                .flatMap(job -> Stream.of(job.job().id(), job.job().id().replaceFirst("\\.\\d+$", "")))
                .collect(Collectors.toSet());
        Stream<String> candidates = id == null
                ? IntStream.iterate(1, number -> number + 1).mapToObj(number -> name + "-sweep-" + number)
                : Stream.of(id);
        return candidates
                .filter(candidate -> !taken.contains(candidate) && starts(cluster, sweep, name, candidate))
                .findFirst()
                .map(started -> new SweepHandle(cluster, started))
                .orElseThrow(() -> ClientException.badInput(
                        "there is a job or sweep '" + id + "' already. Choose another --id, or leave it out."));
    }

    private static boolean starts(Connection cluster, SweepSpec sweep, String name, String id) {
        WorkflowOptions options = Jobs.options(
                        id, "Trains " + sweep.jobs().size() + " variants of " + Markdown.code(name))
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .build();
        try {
            cluster.client().newUntypedWorkflowStub(Sweep.TYPE, options).start(sweep);
            return true;
        } catch (WorkflowExecutionAlreadyStarted e) {
            return false;
        }
    }

    public SweepStatus status() {
        try {
            if (isOpen()) {
                return workflow().status();
            }
        } catch (WorkflowQueryException e) {
            if (isOpen()) {
                throw e;
            }
        }
        // After a reset, the first run is the one that counts.
        String run = cluster.client()
                .streamHistory(id)
                .findFirst()
                .orElseThrow()
                .getWorkflowExecutionStartedEventAttributes()
                .getFirstExecutionRunId();
        SweepStatus last = Replayer.sweep(
                        cluster.client(),
                        id,
                        cluster.client().fetchHistory(id, run).getHistory())
                .map(Sweep::status)
                .orElseThrow(() -> ClientException.failed("the sweep was ended before it began."));
        return last.state().ended() ? last : last.terminated();
    }

    /** Returns when it has closed, or after so long, or soon if the cluster is down. */
    public void awaitEnd(Duration wait) {
        try {
            cluster.client()
                    .newUntypedWorkflowStub(id)
                    .getResult(wait.toMillis(), TimeUnit.MILLISECONDS, JsonNode.class);
        } catch (TimeoutException e) {
            // It is still running.
        } catch (WorkflowException | StatusRuntimeException e) {
            Uninterruptibles.sleepUninterruptibly(Jobs.RETRY);
        }
    }

    /** Those that have started, in their order. */
    public List<JobHandle> jobs(SweepStatus status) {
        Map<JobKey, JobEntry> listed = new HashMap<>();
        cluster.jobs().all().forEach(entry -> listed.put(entry.job(), entry));
        return status.members().stream()
                .flatMap(member -> Stream.ofNullable(member.job()))
                .map(key -> new JobHandle(
                        cluster, listed.getOrDefault(key, new JobEntry(key, System.currentTimeMillis(), null))))
                .toList();
    }

    /** With each job as it stands, or for a sweep that has ended as it was archived. */
    public SweepResult result(SweepStatus status) {
        return new SweepResult(
                status,
                jobs(status).stream()
                        .map(job -> status.state().ended() ? job.awaitEnd().result() : job.status())
                        .toList());
    }

    /** Returns all that has been deposited. */
    public long deposit(Funding funding) {
        try {
            return workflow().deposit(Json.MAPPER.valueToTree(funding));
        } catch (WorkflowUpdateException e) {
            throw LedgerClient.refusal(e);
        } catch (WorkflowNotFoundException e) {
            throw ClientException.badInput("the sweep has ended, and takes no deposit.");
        }
    }

    /** Returns whether the sweep was running. */
    public boolean stop() {
        return tell(workflow()::stop);
    }

    /** Returns whether the sweep was running. */
    public boolean cancel() {
        return tell(WorkflowStub.fromTyped(workflow())::cancel);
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

    private boolean isOpen() {
        return cluster.client().newUntypedWorkflowStub(id).describe().getStatus()
                == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
    }

    private Sweep workflow() {
        return cluster.client().newWorkflowStub(Sweep.class, id);
    }
}
