package dev.assay.cli.audit;

import dev.assay.registry.LastState;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One run's history, with its activities picked out. */
record Run(String file, History history, List<Call> calls) {
    static List<Run> all(List<History> histories) {
        return IntStream.range(0, histories.size())
                .mapToObj(index -> of(BundleFile.historyName(index + 1), histories.get(index)))
                .toList();
    }

    static Stream<Call> calls(List<Run> runs, String type) {
        return runs.stream()
                .flatMap(run -> run.calls.stream())
                .filter(call -> call.type().equals(type));
    }

    private static Run of(String file, History history) {
        if (history.getEventsCount() < 2 || !history.getEvents(0).hasWorkflowExecutionStartedEventAttributes()) {
            throw new AuditException(file, "it does not start with the start of a workflow");
        }
        Map<Long, Payloads> results = new HashMap<>();
        for (HistoryEvent event : LastState.withoutTermination(history).getEventsList()) {
            if (event.hasActivityTaskCompletedEventAttributes()) {
                var completed = event.getActivityTaskCompletedEventAttributes();
                results.put(completed.getScheduledEventId(), completed.getResult());
            }
        }
        List<Call> calls = new ArrayList<>();
        for (HistoryEvent event : history.getEventsList()) {
            if (event.hasActivityTaskScheduledEventAttributes()) {
                var scheduled = event.getActivityTaskScheduledEventAttributes();
                calls.add(new Call(
                        place(file, event),
                        scheduled.getActivityId(),
                        scheduled.getActivityType().getName(),
                        scheduled.getTaskQueue().getName(),
                        scheduled.getInput(),
                        results.get(event.getEventId())));
            } else if (event.getMarkerRecordedEventAttributes().getMarkerName().equals("LocalActivity")) {
                Map<String, Payloads> details =
                        event.getMarkerRecordedEventAttributes().getDetailsMap();
                Function<String, Payloads> detail = key -> details.getOrDefault(key, Payloads.getDefaultInstance());
                calls.add(new Call(
                        place(file, event),
                        Trees.ofPayloads(detail.apply("activityId")).path(0).asText(),
                        Trees.ofPayloads(detail.apply("type")).path(0).asText(),
                        "",
                        detail.apply("input"),
                        details.get("result")));
            }
        }
        return new Run(file, history, calls);
    }

    private static String place(String file, HistoryEvent event) {
        String summary = Trees.ofPayloads(Payloads.newBuilder()
                        .addPayloads(event.getUserMetadata().getSummary())
                        .build())
                .path(0)
                .asText("");
        String position = file + ", event " + event.getEventId();
        return summary.isEmpty() ? position : summary + " (" + position + ")";
    }

    WorkflowExecutionStartedEventAttributes start() {
        return history.getEvents(0).getWorkflowExecutionStartedEventAttributes();
    }

    HistoryEvent close() {
        return history.getEvents(history.getEventsCount() - 1);
    }
}
