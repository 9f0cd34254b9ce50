package dev.assay.activities.registry;

import dev.assay.orchestration.Workflows;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.message.Text;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.converter.EncodedValues;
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

/** What a workflow knew when it closed. The SDK cannot answer a query of one that was terminated, so this replays it. */
public final class LastState {
    private LastState() {}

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

    /** The workflow after its history, or nothing if it never ran. */
    static <T> Optional<T> of(
            WorkflowClient client,
            String id,
            History history,
            Class<T> type,
            Functions.Func1<EncodedValues, T> constructor) {
        if (!ran(history)) {
            return Optional.empty();
        }
        AtomicReference<T> workflow = new AtomicReference<>();
        WorkerFactory factory = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setMaxWorkflowThreadCount(5_000)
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
