package dev.assay.orchestration.sweep;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.spec.InSweep;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepSpec;
import dev.assay.workflow.sweep.SweepStatus;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.ChildWorkflowFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.ChildWorkflowCancellationType;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One job of a sweep, before, while and after it runs. */
final class SweepJob {
    final String id;
    private final SweepSpec.Variant variant;
    private @Nullable TrainingJob child;
    private @Nullable JobKey key;
    private @Nullable JobState ending;
    private @Nullable Double figure;
    private @Nullable String error;
    private boolean stoppedAsWorse;

    SweepJob(String id, SweepSpec.Variant variant) {
        this.id = id;
        this.variant = variant;
    }

    /** Returns once it has ended, in whatever way. */
    void run(Monitor monitor, @Nullable Integer judgedAfter, Runnable started) {
        ObjectNode input = variant.input().deepCopy();
        input.set(InSweep.KEY, Json.MAPPER.valueToTree(new InSweep(judgedAfter)));
        TrainingJob job = Workflow.newChildWorkflowStub(
                TrainingJob.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(id)
                        .setStaticSummary(
                                "Trains with " + Markdown.code(variant.set().toString()))
                        .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_REQUEST_CANCEL)
                        .setCancellationType(ChildWorkflowCancellationType.WAIT_CANCELLATION_COMPLETED)
                        .build());
        try {
            Promise<JobStatus> result = Async.function(job::run, input, (JsonNode) null);
            key = new JobKey(id, Workflow.getWorkflowExecution(job).get().getRunId());
            child = job;
            started.run();
            JobStatus status = result.get();
            figure = status.figure(monitor);
            ending = status.state();
        } catch (ChildWorkflowFailure | CanceledFailure e) {
            boolean cancelled = e instanceof CanceledFailure || e.getCause() instanceof CanceledFailure;
            ending = cancelled ? JobState.CANCELLED : JobState.FAILED;
            error = FailureType.message(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    boolean isRunning() {
        return child != null && ending == null;
    }

    Optional<String> error() {
        return Optional.ofNullable(error);
    }

    void stopAsWorse() {
        if (isRunning() && !stoppedAsWorse) {
            stoppedAsWorse = true;
            stop();
        }
    }

    void stop() {
        if (isRunning()) {
            Promise<Void> unused = Async.procedure(requireNonNull(child)::stop).exceptionally(hasJustEnded -> null);
        }
    }

    SweepStatus.Member status() {
        return new SweepStatus.Member(
                variant.set(), key, ending, figure, stoppedAsWorse && ending != JobState.COMPLETED);
    }
}
