package dev.assay.activities.registry;

import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A run's history is stored in one blob with those of its groups, each of which follows it from its own first event. */
final class RunWithGroups {
    private RunWithGroups() {}

    /** The run, and those of its groups that Temporal still has. */
    static List<History> fetch(WorkflowRuns kept, History run) {
        return Stream.concat(
                        Stream.of(run),
                        run.getEventsList().stream()
                                .filter(HistoryEvent::hasChildWorkflowExecutionStartedEventAttributes)
                                .map(event -> event.getChildWorkflowExecutionStartedEventAttributes()
                                        .getWorkflowExecution())
                                .flatMap(group -> kept.history(group.getWorkflowId(), group.getRunId()).stream()))
                .toList();
    }

    static History join(List<History> parts) {
        History.Builder all = History.newBuilder();
        parts.forEach(all::mergeFrom);
        return all.build();
    }

    static List<History> split(History joined) {
        List<History.Builder> parts = new ArrayList<>();
        for (HistoryEvent event : joined.getEventsList()) {
            if (parts.isEmpty() || event.getEventId() == 1) {
                parts.add(History.newBuilder());
            }
            parts.get(parts.size() - 1).addEvents(event);
        }
        return parts.stream().map(History.Builder::build).toList();
    }
}
