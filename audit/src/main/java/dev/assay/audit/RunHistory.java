package dev.assay.audit;

import dev.assay.orchestration.Replayer;
import dev.assay.orchestration.round.ShardGroup;
import dev.assay.workflow.spec.JobSpec;
import io.temporal.api.common.v1.Payloads;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run's history with its activities picked out, and the same of each group of shards that it started. */
public record RunHistory(String file, History history, List<ActivityCall> calls, List<RunHistory> groups) {
    public static List<RunHistory> all(List<History> histories) {
        List<RunHistory> runs = new ArrayList<>();
        for (int index = 0; index < histories.size(); index++) {
            RunHistory next = of(BundleFile.historyName(index + 1), histories.get(index));
            boolean isGroup =
                    !runs.isEmpty() && next.start().getWorkflowType().getName().equals(ShardGroup.TYPE);
            (isGroup ? runs.get(runs.size() - 1).groups : runs).add(next);
        }
        return List.copyOf(runs);
    }

    /** With those of its groups. */
    public Stream<ActivityCall> allCalls() {
        return Stream.concat(calls.stream(), groups.stream().flatMap(RunHistory::allCalls));
    }

    public static Stream<ActivityCall> calls(List<RunHistory> runs, String type) {
        return runs.stream()
                .flatMap(RunHistory::allCalls)
                .filter(call -> call.type().equals(type));
    }

    public WorkflowExecutionStartedEventAttributes start() {
        return history.getEvents(0).getWorkflowExecutionStartedEventAttributes();
    }

    /** The last event so far. */
    public HistoryEvent close() {
        return history.getEvents(history.getEventsCount() - 1);
    }

    /** Whether it has closed, and no run continues it. */
    boolean endsTheWorkflow() {
        HistoryEvent close = close();
        return close.hasWorkflowExecutionCompletedEventAttributes()
                || close.hasWorkflowExecutionFailedEventAttributes()
                || close.hasWorkflowExecutionCanceledEventAttributes()
                || close.hasWorkflowExecutionTerminatedEventAttributes()
                || close.hasWorkflowExecutionTimedOutEventAttributes();
    }

    void requireNoGap() {
        for (int index = 0; index < history.getEventsCount(); index++) {
            if (history.getEvents(index).getEventId() != index + 1) {
                throw new AuditException(file + ", event " + (index + 1), "it is missing");
            }
        }
    }

    /** The job as the owner made its plan for it. Only for a job that came so far. */
    public static JobSpec job(List<RunHistory> runs) {
        return preparations(runs).findFirst().orElseThrow().argument(0, JobSpec.class);
    }

    static Stream<ActivityCall> preparations(List<RunHistory> runs) {
        return Stream.concat(calls(runs, "Prepare"), calls(runs, "PrepareSites"));
    }

    private static RunHistory of(String file, History history) {
        if (history.getEventsCount() < 2 || !history.getEvents(0).hasWorkflowExecutionStartedEventAttributes()) {
            throw new AuditException(file, "it does not start with the start of a workflow");
        }
        Map<Long, HistoryEvent> closings = new HashMap<>();
        Replayer.withoutTermination(history).getEventsList().forEach(event -> closings.put(scheduledBy(event), event));
        List<ActivityCall> calls = new ArrayList<>();
        for (HistoryEvent event : history.getEventsList()) {
            if (event.hasActivityTaskScheduledEventAttributes()) {
                calls.add(scheduled(place(file, event), event, closings.get(event.getEventId())));
            } else if (event.getMarkerRecordedEventAttributes().getMarkerName().equals("LocalActivity")) {
                calls.add(local(place(file, event), event));
            }
        }
        return new RunHistory(file, history, calls, new ArrayList<>());
    }

    /** The id of the event that scheduled the activity which this one closes, or else -1. */
    private static long scheduledBy(HistoryEvent event) {
        return switch (event.getAttributesCase()) {
            case ACTIVITY_TASK_COMPLETED_EVENT_ATTRIBUTES ->
                event.getActivityTaskCompletedEventAttributes().getScheduledEventId();
            case ACTIVITY_TASK_FAILED_EVENT_ATTRIBUTES ->
                event.getActivityTaskFailedEventAttributes().getScheduledEventId();
            case ACTIVITY_TASK_TIMED_OUT_EVENT_ATTRIBUTES ->
                event.getActivityTaskTimedOutEventAttributes().getScheduledEventId();
            case ACTIVITY_TASK_CANCELED_EVENT_ATTRIBUTES ->
                event.getActivityTaskCanceledEventAttributes().getScheduledEventId();
            default -> -1;
        };
    }

    private static ActivityCall scheduled(String place, HistoryEvent event, @Nullable HistoryEvent closing) {
        var scheduled = event.getActivityTaskScheduledEventAttributes();
        Payloads result = closing != null && closing.hasActivityTaskCompletedEventAttributes()
                ? closing.getActivityTaskCompletedEventAttributes().getResult()
                : null;
        return new ActivityCall(
                place,
                scheduled.getActivityId(),
                scheduled.getActivityType().getName(),
                scheduled.getTaskQueue().getName(),
                scheduled.getInput(),
                result,
                event,
                closing);
    }

    private static ActivityCall local(String place, HistoryEvent marker) {
        Map<String, Payloads> details =
                marker.getMarkerRecordedEventAttributes().getDetailsMap();
        Function<String, Payloads> detail = key -> details.getOrDefault(key, Payloads.getDefaultInstance());
        return new ActivityCall(
                place,
                Trees.ofPayloads(detail.apply("activityId")).path(0).asText(),
                Trees.ofPayloads(detail.apply("type")).path(0).asText(),
                "",
                detail.apply("input"),
                details.get("result"),
                marker,
                marker);
    }

    private static String place(String file, HistoryEvent event) {
        String summary = ActivityCall.summaryOf(event);
        String position = file + ", event " + event.getEventId();
        return summary.isEmpty() ? position : summary + " (" + position + ")";
    }
}
