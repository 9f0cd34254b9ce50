package dev.assay.registry;

import dev.assay.workflow.Workflows;
import dev.assay.workflow.message.Queues;
import dev.assay.workflow.message.Text;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.converter.EncodedValues;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Functions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** What a workflow knew when it closed. The SDK cannot answer a query of one that was terminated, so this replays it. */
public final class LastState {
    private LastState() {}

    /** The history as the SDK can replay it. */
    public static History withoutTermination(History history) {
        int last = history.getEventsCount() - 1;
        return history.getEvents(last).hasWorkflowExecutionTerminatedEventAttributes()
                ? history.toBuilder().removeEvents(last).build()
                : history;
    }

    /** The workflow after its history, or nothing if it never ran. */
    static <T> Optional<T> of(
            WorkflowClient client,
            String id,
            History history,
            Class<T> type,
            Functions.Func1<EncodedValues, T> constructor) {
        if (history.getEventsList().stream().noneMatch(HistoryEvent::hasWorkflowTaskCompletedEventAttributes)) {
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
