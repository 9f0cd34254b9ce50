package dev.assay.workflow.verification;

import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** Compares what trainer, verifiers and referee reached. There is no tolerance: a boundary is equal or it is not. */
public final class Judge {
    private Judge() {}

    /** Whether a replay bears the commitment out, so that no referee is needed. */
    public static boolean agree(Commitment commitment, Replay replay) {
        return firstDifference(commitment.boundaries(), replay).isEmpty();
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

    private static Conviction conviction(HostName host, Offence.Kind deed, int segment, Commitment commitment) {
        return new Conviction(
                host, commitment.task().round(), commitment.task().shard(), new Offence(deed, segment, null));
    }

    /** The first segment whose end the claims give differently from the replay. */
    private static OptionalInt firstDifference(List<Boundary> claims, Replay replay) {
        Map<Integer, Boundary> reached = new HashMap<>();
        replay.boundaries().forEach(boundary -> reached.put(boundary.index(), boundary));
        return claims.stream()
                .filter(claim -> !claim.equals(reached.getOrDefault(claim.index(), claim)))
                .mapToInt(claim -> claim.index() - 1)
                .findFirst();
    }
}
