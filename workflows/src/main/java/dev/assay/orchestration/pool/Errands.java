package dev.assay.orchestration.pool;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.Paces;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/** Times what hosts do for a verification, as {@link Stragglers} does their training, and says who is late with it. */
public final class Errands {
    // As a host that lost a task, a late verifier can then slow a job down by a tenth at most.
    private static final int REST_FACTOR = 10;
    private static final int FEW = 32;

    private final Stragglers stragglers;
    private final List<Errand> open = new ArrayList<>();
    private final Map<Kind, Map<HostName, Double>> millisPerUnit = new EnumMap<>(Kind.class);
    private final Map<HostName, Long> noReplaysUntil = new HashMap<>();

    public enum Kind {
        SKETCH,
        OPENING,
        REPLAY
    }

    /**
     * How long an errand should take.
     *
     * @param units its checkpoints or steps, by which it compares with other hosts' errands of its kind
     * @param leastMillis what is expected however quick others were, since a cheat can answer at once
     * @param guessMillis what is expected until another host has been timed
     */
    public record Size(int units, double leastMillis, double guessMillis) {}

    private static final class Errand {
        final Kind kind;
        final HostName host;
        final Size size;
        final long started = Workflow.currentTimeMillis();
        long due;
        boolean late;

        Errand(Kind kind, HostName host, Size size) {
            this.kind = kind;
            this.host = host;
            this.size = size;
        }
    }

    Errands(Stragglers stragglers) {
        this.stragglers = stragglers;
    }

    public <T> Reply<T> time(Kind kind, HostName host, Size size, Supplier<Reply<T>> task) {
        Errand errand = new Errand(kind, host, size);
        errand.due = due(errand);
        open.add(errand);
        try {
            Reply<T> reply = task.get();
            if (reply instanceof Reply.Answer<T>) {
                paces(kind).put(host, (double) (Workflow.currentTimeMillis() - errand.started) / size.units);
                open.stream()
                        .filter(other -> other.kind == kind && isWorthTimingAgain(kind))
                        .forEach(other -> other.due = due(other));
            }
            return reply;
        } finally {
            open.remove(errand);
        }
    }

    /** Marks errands as late when they are due, for ever. One timer serves them all, to keep the history short. */
    public void watch() {
        stragglers.watch(this::nextDue, now -> open.forEach(errand -> errand.late |= errand.due <= now));
    }

    public boolean isLate(HostName host, Kind kind) {
        return open.stream().anyMatch(errand -> errand.late && errand.kind == kind && errand.host.equals(host));
    }

    /** Keeps a verifier that was overtaken from replays for a while. It may still train. */
    public void overtaken(HostName host, long tookMillis) {
        noReplaysUntil.put(host, Workflow.currentTimeMillis() + REST_FACTOR * tookMillis);
    }

    public boolean isKeptFromReplays(HostName host) {
        return Workflow.currentTimeMillis() < noReplaysUntil.getOrDefault(host, 0L);
    }

    /** Among many hosts one more time hardly moves the median, and working it out for each errand would take long. */
    private boolean isWorthTimingAgain(Kind kind) {
        return open.size() <= FEW || Integer.bitCount(paces(kind).size()) == 1;
    }

    private long nextDue() {
        return open.stream()
                .filter(errand -> !errand.late)
                .mapToLong(errand -> errand.due)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private long due(Errand errand) {
        OptionalDouble others = Paces.median(paces(errand.kind).entrySet().stream()
                .filter(pace -> !pace.getKey().equals(errand.host))
                .mapToDouble(pace -> pace.getValue() * errand.size.units));
        return errand.started
                + stragglers.allowance(Math.max(errand.size.leastMillis, others.orElse(errand.size.guessMillis)));
    }

    private Map<HostName, Double> paces(Kind kind) {
        return millisPerUnit.computeIfAbsent(kind, unused -> new HashMap<>());
    }
}
