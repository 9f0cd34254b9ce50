package dev.assay.audit.report;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.util.Timestamps;
import dev.assay.audit.ActivityCall;
import dev.assay.audit.RunHistory;
import dev.assay.audit.text.StatusText;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.work.TaskId;
import io.temporal.api.history.v1.HistoryEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who did what when, as a job's histories tell it. Times are in epoch milliseconds.
 *
 * @param partial whether the job's first runs are no longer to be had
 */
record Timeline(long start, List<Span> spans, List<Mark> marks, List<RoundEnd> rounds, boolean partial) {
    /** No host can have this name. */
    static final String OWNER = "the owner";

    enum Kind {
        TRAINING,
        REPLAYING,
        OTHER,
        CALLED_OFF,
        TIMED_OUT,
        FAILED,
        CONVICTED,
        REASSIGNED
    }

    /** A task, from when it was handed out. */
    record Span(String lane, Kind kind, long from, long to, String words) {}

    record Mark(String lane, Kind kind, long at, String words) {}

    record RoundEnd(long at, String name) {}

    /** The part that every host's task has. */
    private record Task(@Nullable TaskId id) {}

    /** A task of a running job that is still open lasts until now. */
    static Timeline of(List<RunHistory> runs, List<Conviction> convictions, boolean ended, long now) {
        if (runs.isEmpty()) {
            return new Timeline(now, List.of(), List.of(), List.of(), true);
        }
        Map<TaskId, Long> calledOff = new HashMap<>();
        RunHistory.calls(runs, "CallOff")
                .forEach(call -> calledOff.put(
                        call.argument(0, HostActivities.CallOff.class).id(), time(call.opening())));
        List<Span> spans = new ArrayList<>();
        for (RunHistory run : runs) {
            long runsEnd = ended || !run.equals(runs.get(runs.size() - 1)) ? time(run.close()) : now;
            run.allCalls().forEach(call -> span(call, calledOff, runsEnd).ifPresent(spans::add));
        }
        List<Mark> marks = new ArrayList<>(Reassignments.in(runs));
        for (Conviction conviction : convictions) {
            RunHistory.calls(runs, "Ban")
                    .filter(call -> call.bans(conviction.host()))
                    .forEach(ban -> marks.add(new Mark(
                            conviction.host().value(),
                            Kind.CONVICTED,
                            time(ban.opening()),
                            "Convicted: " + StatusText.conviction(conviction))));
        }
        List<RoundEnd> rounds = RunHistory.calls(runs, "Aggregate")
                .filter(call -> call.result() != null)
                .map(call -> new RoundEnd(time(requireNonNull(call.closing())), call.summary()))
                .toList();
        RunHistory first = runs.get(0);
        return new Timeline(
                time(first.history().getEvents(0)),
                spans,
                marks,
                rounds,
                !first.start().getContinuedExecutionRunId().isEmpty());
    }

    static long time(HistoryEvent event) {
        return Timestamps.toMillis(event.getEventTime());
    }

    private static Optional<Span> span(ActivityCall call, Map<TaskId, Long> calledOff, long runsEnd) {
        Optional<HostName> host = HostName.ofQueue(call.queue());
        String work = work(call.type());
        if (work == null) {
            return Optional.empty();
        }
        String lane = host.map(HostName::value).orElse(OWNER);
        String words = Text.harmless(call.summary()) + ": " + work;
        long from = time(call.opening());
        HistoryEvent closing = call.closing();
        Long withdrawn = host.isEmpty()
                        || calledOff.isEmpty()
                        || call.type().equals("Open")
                        || call.type().equals("Sketch")
                ? null
                : calledOff.get(call.argument(0, Task.class).id());
        if (withdrawn != null) {
            return Optional.of(new Span(lane, Kind.CALLED_OFF, from, withdrawn, words + ", called off"));
        }
        if (closing == null) {
            return Optional.of(new Span(lane, kind(call), from, Math.max(from, runsEnd), words + ", not finished"));
        }
        if (closing.hasActivityTaskTimedOutEventAttributes()) {
            return Optional.of(new Span(lane, Kind.TIMED_OUT, from, time(closing), words + ", timed out"));
        }
        if (!isAnswered(call)) {
            String how = call.result() == null ? ", failed" : ", with a malformed answer";
            return Optional.of(new Span(lane, Kind.FAILED, from, time(closing), words + how));
        }
        return Optional.of(new Span(lane, kind(call), from, time(closing), words));
    }

    /** Missing for an activity that is not worth a bar. */
    private static @Nullable String work(String type) {
        return switch (type) {
            case "Prepare", "PrepareSites" -> "preparing";
            case "Aggregate" -> "aggregating";
            case "Referee" -> "replaying as referee";
            case "Measure" -> "measuring";
            case "Train" -> "training";
            case "Replay" -> "replaying";
            case "Sketch" -> "sketching checkpoints";
            case "Open" -> "opening checkpoints";
            case "Calibrate" -> "calibrating";
            case "Score" -> "scoring";
            case "Survey" -> "surveying";
            default -> null;
        };
    }

    private static Kind kind(ActivityCall call) {
        return switch (call.type()) {
            case "Train" -> Kind.TRAINING;
            case "Replay", "Referee" -> Kind.REPLAYING;
            default -> Kind.OTHER;
        };
    }

    private static boolean isAnswered(ActivityCall call) {
        return switch (call.type()) {
            case "Train" -> call.answer(HostActivities.Trained.class).isPresent();
            case "Replay" -> call.answer(HostActivities.Replayed.class).isPresent();
            default -> call.result() != null;
        };
    }
}
