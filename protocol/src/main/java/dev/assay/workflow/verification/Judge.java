package dev.assay.workflow.verification;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares what trainer, verifiers and referee reached. There is no tolerance: a boundary is equal or it is not. */
public final class Judge {
    private Judge() {}

    /** Whether a replay bears the commitment out, so that no referee is needed. */
    public static boolean agree(Commitment commitment, Replay replay) {
        return firstDifference(commitment.boundaries(), replay).isEmpty();
    }

    /** The first boundary at which two accounts both give a state, and not the same one. */
    public static OptionalInt firstOtherState(List<Boundary> one, List<Boundary> other) {
        Map<Integer, Boundary> others = new HashMap<>();
        other.forEach(boundary -> others.put(boundary.index(), boundary));
        return one.stream()
                .filter(boundary -> !boundary.isSameState(others.getOrDefault(boundary.index(), boundary)))
                .mapToInt(Boundary::index)
                .min();
    }

    /** Convicts whoever differs from the referee at a boundary that the referee reached, and nobody else. */
    public static List<Conviction> convict(
            HostName trainer, Commitment commitment, Map<HostName, Replay> verifiers, Replay referee) {
        List<Conviction> convictions = new ArrayList<>();
        firstDifference(commitment.boundaries(), referee)
                .ifPresent(segment ->
                        convictions.add(conviction(trainer, Offence.Kind.FALSE_SEGMENT, segment, commitment)));
        new TreeMap<>(verifiers)
                .forEach((verifier, replay) -> firstDifference(replay.boundaries(), referee)
                        .ifPresent(segment ->
                                convictions.add(conviction(verifier, Offence.Kind.FALSE_REPLAY, segment, commitment))));
        return List.copyOf(convictions);
    }

    /**
     * Whether a model repeats itself, so that a difference from the referee can only be a host's doing.
     *
     * @param claims the trainer's boundaries, from which the ruling's stretches started
     * @param twice the first segments of the round on a newly built model, and then again on the same one
     */
    public static boolean repeats(List<Boundary> claims, Replay ruling, Replay twice) {
        return repeats(claims, ruling.boundaries(), twice);
    }

    /** The same for the boundaries of any replay. */
    public static boolean repeats(List<Boundary> claims, List<Boundary> ruling, Replay twice) {
        int length = twice.boundaries().size() / 2;
        List<Boundary> truth = twice.boundaries().subList(0, length);
        Map<Integer, Boundary> ruled = new HashMap<>();
        Stream.concat(claims.stream(), ruling.stream()).forEach(known -> ruled.put(known.index(), known));
        return truth.equals(twice.boundaries().subList(length, 2 * length))
                && ruling.stream()
                        .filter(end -> end.index() <= length)
                        .filter(end -> end.index() == 1
                                || truth.get(end.index() - 2).isSameState(requireNonNull(ruled.get(end.index() - 1))))
                        .allMatch(end -> truth.get(end.index() - 1).isBorneOutBy(end));
    }

    private static Conviction conviction(HostName host, Offence.Kind deed, int segment, Commitment commitment) {
        return new Conviction(
                host, commitment.task().round(), commitment.task().shard(), new Offence(deed, segment, null));
    }

    /** The first segment whose end the claims give differently from the replay. */
    private static OptionalInt firstDifference(List<Boundary> claims, Replay replay) {
        Map<Integer, Boundary> reached = new HashMap<>();
        replay.boundaries().forEach(boundary -> reached.put(boundary.index(), boundary));
        return claims.stream()
                .filter(claim -> !claim.isBorneOutBy(reached.getOrDefault(claim.index(), claim)))
                .mapToInt(claim -> claim.index() - 1)
                .findFirst();
    }
}
