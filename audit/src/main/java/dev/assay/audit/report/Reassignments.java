package dev.assay.audit.report;

import dev.assay.audit.ActivityCall;
import dev.assay.audit.RunHistory;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds where one host took a shard over from another. A job counts these, but keeps only the latest in words. */
final class Reassignments {
    private final int replicas;
    private final Map<Integer, List<Attempt>> latestByShard = new HashMap<>();
    /** The hosts that were let go, each with the number of the last lease that it lost. */
    private final Map<HostName, Integer> released = new HashMap<>();

    private final List<Timeline.Mark> marks = new ArrayList<>();

    private record Attempt(HostName host, TaskId id, int lease, ActivityCall call) {}

    private Reassignments(int replicas) {
        this.replicas = replicas;
    }

    static List<Timeline.Mark> in(List<RunHistory> runs) {
        // A job that was refused has no settings to read.
        if (RunHistory.calls(runs, "Train").findAny().isEmpty()) {
            return List.of();
        }
        Reassignments found = new Reassignments(RunHistory.job(runs).replicas());
        runs.forEach(run -> run.allCalls()
                .forEach(call -> HostName.ofQueue(call.queue()).ifPresent(host -> found.see(host, call))));
        return found.marks;
    }

    private void see(HostName host, ActivityCall call) {
        if (call.type().equals("Release")) {
            released.merge(
                    host, call.argument(0, HostActivities.Release.class).lease().number(), Math::max);
        } else if (call.type().equals("Train")) {
            HostActivities.TrainTask task = call.argument(0, HostActivities.TrainTask.class);
            Attempt attempt = new Attempt(host, task.id(), task.lease().number(), call);
            List<Attempt> earlier = latestByShard.computeIfAbsent(task.id().shard(), shard -> new ArrayList<>());
            predecessor(attempt, earlier)
                    .filter(before -> !before.host.equals(host))
                    .ifPresent(before -> marks.add(new Timeline.Mark(
                            host.value(),
                            Timeline.Kind.REASSIGNED,
                            Timeline.time(call.opening()),
                            "Reassigned: " + task.id().place() + ", from " + before.host + " to " + host)));
            earlier.removeIf(before -> before.id.round() != task.id().round());
            earlier.add(attempt);
        }
    }

    /** Neither a replica nor a shard that moves between rounds to spread the load has one. */
    private Optional<Attempt> predecessor(Attempt next, List<Attempt> earlier) {
        if (earlier.isEmpty()) {
            return Optional.empty();
        }
        Attempt last = earlier.get(earlier.size() - 1);
        if (last.id.round() == next.id.round()) {
            return earlier.size() < replicas && !isLetGo(last) ? Optional.empty() : Optional.of(last);
        }
        // The last to start may be a backup that lost, whose going leaves the shard where it was.
        return earlier.stream().allMatch(before -> isLetGo(before) && !before.host.equals(next.host))
                ? Optional.of(last)
                : Optional.empty();
    }

    private boolean isLetGo(Attempt attempt) {
        return released.getOrDefault(attempt.host, -1) >= attempt.lease;
    }
}
