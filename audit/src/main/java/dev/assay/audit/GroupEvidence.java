package dev.assay.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.orchestration.Replayer;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a run's groups of shards are all there, each with the order that the run gave and the report that it took. */
final class GroupEvidence {
    private GroupEvidence() {}

    /** The orders are those that the workflow code computed, by the id of their group. */
    static void check(RunHistory run, Map<String, JsonNode> orders) {
        Map<String, RunHistory> unclaimed = new HashMap<>();
        run.groups().forEach(group -> unclaimed.put(group.start().getOriginalExecutionRunId(), group));
        Map<Long, JsonNode> reports = new HashMap<>();
        for (HistoryEvent event : run.history().getEventsList()) {
            var completed = event.getChildWorkflowExecutionCompletedEventAttributes();
            reports.put(completed.getStartedEventId(), Trees.ofPayloads(completed.getResult()));
        }
        int started = 0;
        for (HistoryEvent event : run.history().getEventsList()) {
            if (event.hasChildWorkflowExecutionStartedEventAttributes()) {
                WorkflowExecution child =
                        event.getChildWorkflowExecutionStartedEventAttributes().getWorkflowExecution();
                RunHistory group = unclaimed.remove(child.getRunId());
                if (group == null) {
                    throw new AuditException(
                            run.file() + ", event " + event.getEventId(),
                            "the history of this group of shards is missing");
                }
                check(
                        group,
                        child.getWorkflowId(),
                        orders.getOrDefault(child.getWorkflowId(), MissingNode.getInstance()),
                        reports.get(event.getEventId()));
                started++;
            }
        }
        if (started != run.groups().size()) {
            throw new AuditException(run.file(), "it is followed by a group of shards that it did not start");
        }
    }

    private static void check(RunHistory group, String id, JsonNode order, @Nullable JsonNode report) {
        group.requireNoGap();
        Trees.requireSame(
                group.file() + ", event 1",
                "the group's order",
                Trees.ofPayloads(group.start().getInput()),
                order);
        if (report != null) {
            Trees.requireSame(
                    group.file(),
                    "the report that the job took",
                    report,
                    Trees.ofPayloads(group.close()
                            .getWorkflowExecutionCompletedEventAttributes()
                            .getResult()));
        }
        if (report != null || Replayer.ran(group.history())) {
            new Reenactment(group, null).checkGroup(id);
        } else if (!group.calls().isEmpty()) {
            throw new AuditException(group.file(), "the group has made calls, though it never ran");
        }
    }
}
