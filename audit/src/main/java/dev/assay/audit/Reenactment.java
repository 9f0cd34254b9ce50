package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Throwables;
import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.payload.Converter;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Replays one run through the workflow code. Temporal's replay compares only the kind and id of each command, so this
 * also compares each input: that is where the draws, the choice of verifiers and the verdicts show.
 */
final class Reenactment extends WorkerInterceptorBase {
    private final RunHistory run;
    private final History history;
    private final Map<String, Computed> computed = new ConcurrentHashMap<>();
    private final List<Computed> local = new CopyOnWriteArrayList<>();
    private final Map<String, JsonNode> orders = new ConcurrentHashMap<>();
    private volatile Object @Nullable [] carried;
    private volatile @Nullable Object returned;

    private record Computed(String type, String queue, JsonNode input) {}

    /** The run starts from what the one before it computed: the facts on record, in words that the bundle has no say in. */
    Reenactment(RunHistory run, @Nullable Reenactment before) {
        History.Builder events = run.history().toBuilder();
        if (before != null) {
            events.getEventsBuilder(0)
                    .getWorkflowExecutionStartedEventAttributesBuilder()
                    .setInput(Converter.JSON.toPayloads(before.carried).orElseThrow());
        }
        this.run = run;
        this.history = events.build();
    }

    /** Returns the status that the workflow code arrives at. */
    JobStatus checkJob(String workflowId) {
        JobStatus status = check(
                client -> Replayer.job(client, workflowId, history, this).map(TrainingJob::status), Trees::ofStatus);
        GroupEvidence.check(run, orders);
        return status;
    }

    void checkGroup(String workflowId) {
        var unused = check(
                client -> Replayer.group(client, workflowId, history, this)
                        .map(group -> Objects.requireNonNullElse(returned, group)),
                UnaryOperator.identity());
    }

    /** The same for a request. */
    RequestStatus checkRequest(String workflowId) {
        return check(
                client -> Replayer.request(client, workflowId, history, this).map(InferenceJob::status),
                UnaryOperator.identity());
    }

    private <S> S check(Function<WorkflowClient, Optional<S>> replayer, UnaryOperator<JsonNode> withDefaults) {
        Optional<S> status = Optional.empty();
        IllegalStateException failure = null;
        try {
            status = replay(replayer);
        } catch (IllegalStateException e) {
            // The input that led to it says more, so that is looked for first.
            failure = e;
        }
        for (ActivityCall call : run.calls()) {
            Computed expected = call.queue().isEmpty() ? takeLocal(call) : computed.get(call.id());
            if (expected == null || !expected.type.equals(call.type())) {
                throw new AuditException(
                        call.place(),
                        "the workflow does not come to this " + call.type() + " from the records before it");
            }
            Trees.requireSame(
                    call.place(), "the host of " + call.type(), Trees.of(call.queue()), Trees.of(expected.queue));
            Trees.requireSame(
                    call.place(), "the input of " + call.type(), Trees.ofPayloads(call.input()), expected.input);
        }
        if (failure != null) {
            String cause = String.valueOf(Throwables.getRootCause(failure).getMessage());
            throw new AuditException(run.file(), "it does not replay through the workflow code: " + cause);
        }
        S last = status.orElseThrow(() -> new AuditException(run.file(), "the workflow never ran in it"));
        checkClose(last, withDefaults);
        return last;
    }

    /** The SDK does not tell a local activity's id, so it is found by its input, or else by its turn. */
    private @Nullable Computed takeLocal(ActivityCall call) {
        JsonNode input = Trees.ofPayloads(call.input());
        List<Computed> ofType =
                local.stream().filter(known -> known.type.equals(call.type())).toList();
        Computed found = ofType.stream()
                .filter(known -> known.input.equals(input))
                .findFirst()
                .or(() -> ofType.stream().findFirst())
                .orElse(null);
        local.remove(found);
        return found;
    }

    private void checkClose(Object status, UnaryOperator<JsonNode> withDefaults) {
        HistoryEvent close = run.close();
        String place = run.file() + ", event " + close.getEventId();
        if (close.hasWorkflowExecutionCompletedEventAttributes()) {
            JsonNode result = Trees.ofPayloads(
                    close.getWorkflowExecutionCompletedEventAttributes().getResult());
            Trees.requireSame(place, "the workflow's result", withDefaults.apply(result.path(0)), Trees.facts(status));
        } else if (close.hasWorkflowExecutionContinuedAsNewEventAttributes()) {
            JsonNode input = Trees.ofPayloads(
                    close.getWorkflowExecutionContinuedAsNewEventAttributes().getInput());
            Trees.requireSame(
                    place,
                    "the state for the next run",
                    input,
                    carried == null ? MissingNode.getInstance() : Trees.facts(carried));
        }
    }

    private static <S> Optional<S> replay(Function<WorkflowClient, Optional<S>> replayer) {
        TestEnvironmentOptions options = TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Converter.JSON)
                        .build())
                .build();
        try (TestWorkflowEnvironment environment = TestWorkflowEnvironment.newInstance(options)) {
            return replayer.apply(environment.getWorkflowClient());
        }
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                super.init(new Recorder(outbound));
            }

            @Override
            public WorkflowOutput execute(WorkflowInput input) {
                WorkflowOutput output = super.execute(input);
                returned = output.getResult();
                return output;
            }
        };
    }

    private final class Recorder extends WorkflowOutboundCallsInterceptorBase {
        Recorder(WorkflowOutboundCallsInterceptor next) {
            super(next);
        }

        @Override
        public <R> ActivityOutput<R> executeActivity(ActivityInput<R> input) {
            ActivityOutput<R> output = super.executeActivity(input);
            String queue = Objects.requireNonNullElse(
                    input.getOptions().getTaskQueue(),
                    run.start().getTaskQueue().getName());
            computed.put(
                    output.getActivityId(), new Computed(input.getActivityName(), queue, Trees.facts(input.getArgs())));
            return output;
        }

        @Override
        public <R> LocalActivityOutput<R> executeLocalActivity(LocalActivityInput<R> input) {
            local.add(new Computed(input.getActivityName(), "", Trees.facts(input.getArgs())));
            return super.executeLocalActivity(input);
        }

        @Override
        public <R> ChildWorkflowOutput<R> executeChildWorkflow(ChildWorkflowInput<R> input) {
            orders.put(input.getWorkflowId(), Trees.facts(input.getArgs()));
            return super.executeChildWorkflow(input);
        }

        @Override
        public void continueAsNew(ContinueAsNewInput input) {
            carried = input.getArgs();
            super.continueAsNew(input);
        }
    }
}
