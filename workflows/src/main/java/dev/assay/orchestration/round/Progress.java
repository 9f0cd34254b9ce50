package dev.assay.orchestration.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Stopping;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.RoundStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The finished rounds and the model that they made.
 *
 * @param lineage what it takes to check those rounds again
 */
public record Progress(Weights weights, List<RoundStatus> rounds, Lineage lineage) {
    // A status has to fit in one payload.
    private static final int MOST_DETAILS = 4_000;

    public static Progress start(Weights initial) {
        return new Progress(initial, List.of(), new Lineage(List.of(), List.of()));
    }

    public int round() {
        return rounds.size();
    }

    public boolean isFinished(JobSpec.Training training) {
        return Stopping.finish(training, rounds).isPresent();
    }

    /** The shards, with those first that no round has included for longest: whichever starts last may miss a quorum. */
    List<Integer> byNeglect(List<Integer> shards) {
        Map<Integer, Integer> lastIncluded = new HashMap<>();
        for (RoundStatus round : rounds) {
            Objects.requireNonNullElse(round.included(), List.<RoundStatus.Included>of())
                    .forEach(update -> lastIncluded.put(update.shard(), round.round()));
        }
        return shards.stream()
                .sorted(Comparator.comparingInt(shard -> lastIncluded.getOrDefault(shard, 0)))
                .toList();
    }

    /** The weights that a finished round made. An earlier round's are on record as the start of the next. */
    Weights weightsAfter(int round) {
        return round == round() ? weights : lineage.record(round + 1).start();
    }

    /** This progress with its lineage moved to the store, if it has grown too large to carry. */
    public Progress compacted() {
        return new Progress(weights, rounds, lineage.compacted());
    }

    Progress next(Weights merged, RoundStatus status, List<RoundRecord.Work> work) {
        return new Progress(
                merged,
                withRecentDetails(
                        Stream.concat(rounds.stream(), Stream.of(status)).toList()),
                lineage.plus(new RoundRecord(status.round(), weights, work)));
    }

    private static List<RoundStatus> withRecentDetails(List<RoundStatus> rounds) {
        List<RoundStatus> kept = new ArrayList<>(rounds);
        int entries = 0;
        for (int index = kept.size() - 1; index >= 0 && kept.get(index).traffic() != null; index--) {
            entries += kept.get(index).details();
            if (entries > MOST_DETAILS) {
                kept.set(index, kept.get(index).withoutDetails());
            }
        }
        return List.copyOf(kept);
    }

    /** The progress as it was when that round started. */
    Progress before(RoundRecord round) {
        return new Progress(
                round.start(), List.copyOf(rounds.subList(0, round.round() - 1)), lineage.before(round.round()));
    }
}
