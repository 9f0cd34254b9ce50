package dev.assay.orchestration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.orchestration.job.TrainingJob;
import dev.assay.orchestration.round.ShardGroup;
import dev.assay.orchestration.round.ShardGroupWorkflow;
import dev.assay.orchestration.sweep.Sweep;
import dev.assay.orchestration.sweep.SweepWorkflow;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.message.Text;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.converter.EncodedValues;
import io.temporal.common.interceptors.WorkerInterceptor;
import io.temporal.internal.common.WorkflowExecutionUtils;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Functions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Replays a history: for an audit, and to learn what a terminated workflow knew, since that one answers no query. */
public final class Replayer {
    private Replayer() {}

    /** The history without its termination, which the SDK cannot replay, and without what the workflow never saw before that. */
    public static History withoutTermination(History history) {
        List<HistoryEvent> events = history.getEventsList();
        if (!events.get(events.size() - 1).hasWorkflowExecutionTerminatedEventAttributes() || !ran(history)) {
            return history;
        }
        int seen = events.size() - 1;
        while (!events.get(seen).hasWorkflowTaskCompletedEventAttributes()) {
            seen--;
        }
        do {
            seen++;
        } while (WorkflowExecutionUtils.isCommandEvent(events.get(seen))
                || events.get(seen).hasWorkflowExecutionUpdateAcceptedEventAttributes()
                || events.get(seen).hasWorkflowExecutionUpdateCompletedEventAttributes());
        return History.newBuilder().addAllEvents(events.subList(0, seen)).build();
    }

    /** Whether the workflow's code ever ran in it. */
    public static boolean ran(History history) {
        return history.getEventsList().stream().anyMatch(HistoryEvent::hasWorkflowTaskCompletedEventAttributes);
    }

    public static Optional<TrainingJob> job(
            WorkflowClient client, String id, History history, WorkerInterceptor... watchers) {
        return replay(
                client,
                id,
                history,
                TrainingJob.class,
                input -> new ByProtocol.Job(input.get(0, JsonNode.class), input.get(1, JsonNode.class)),
                watchers);
    }

    public static Optional<InferenceJob> request(
            WorkflowClient client, String id, History history, WorkerInterceptor... watchers) {
        return replay(client, id, history, InferenceJob.class, input -> new ByProtocol.Request(), watchers);
    }

    public static Optional<ShardGroup> group(
            WorkflowClient client, String id, History history, WorkerInterceptor... watchers) {
        return replay(client, id, history, ShardGroup.class, input -> new ShardGroupWorkflow(), watchers);
    }

    public static Optional<Sweep> sweep(WorkflowClient client, String id, History history) {
        return replay(client, id, history, Sweep.class, input -> new SweepWorkflow());
    }

    /** The workflow after its history, or nothing if it never ran. Throws {@link IllegalStateException} if it does not replay. */
    public static <T> Optional<T> replay(
            WorkflowClient client,
            String id,
            History history,
            Class<T> type,
            Functions.Func1<EncodedValues, T> constructor,
            WorkerInterceptor... watchers) {
        if (!ran(history)) {
            return Optional.empty();
        }
        AtomicReference<T> workflow = new AtomicReference<>();
        WorkerFactory factory = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setMaxWorkflowThreadCount(Workflows.MOST_THREADS)
                        .setWorkerInterceptors(watchers)
                        .build());
        try {
            Worker worker = factory.newWorker(
                    Queues.COORDINATOR,
                    WorkerOptions.newBuilder()
                            .setDefaultDeadlockDetectionTimeout(
                                    Duration.ofMinutes(1).toMillis())
                            .build());
            worker.registerWorkflowImplementationFactory(
                    type, input -> workflow.updateAndGet(none -> constructor.apply(input)), Workflows.OPTIONS);
            worker.replayWorkflowExecution(new WorkflowExecutionHistory(withoutTermination(history), id));
            return Optional.ofNullable(workflow.get());
        } catch (Exception e) {
            throw new IllegalStateException("the history of " + Text.harmless(id) + " does not replay", e);
        } finally {
            factory.shutdownNow();
        }
    }
}
