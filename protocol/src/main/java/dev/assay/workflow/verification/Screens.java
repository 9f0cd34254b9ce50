package dev.assay.workflow.verification;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Spots updates that stand out. A screen orders a full replay and never a penalty, so a false alarm costs only time.
 */
public final class Screens {

    private static final double OUTSIZED_NORM = 3;

    // Late in training, honest shards pull away from the mean in somewhat opposite directions.
    private static final double OPPOSED = -0.8;

    private static final double LOSS_FACTOR = 2;
    private static final double LOSS_MARGIN = 0.25;

    private Screens() {}

    /** Screens one of a round's updates against the others and against the loss of the round's start weights. */
    public static Optional<Suspicion> update(int shard, List<UpdateStatistics> round, double startLoss) {
        UpdateStatistics update = round.get(shard);
        double[] others = IntStream.range(0, round.size())
                .filter(other -> other != shard)
                .mapToDouble(other -> round.get(other).norm())
                .toArray();
        if (others.length > 0
                && (update.norm() > OUTSIZED_NORM * upperMedian(others)
                        || update.norm() < median(others) / OUTSIZED_NORM)) {
            return Optional.of(Suspicion.UNUSUAL_NORM);
        }
        if (update.cosine() < OPPOSED) {
            return Optional.of(Suspicion.OPPOSED);
        }
        if (!Double.isFinite(update.heldOutLoss()) || update.heldOutLoss() > LOSS_FACTOR * startLoss + LOSS_MARGIN) {
            return Optional.of(Suspicion.WORSE_LOSS);
        }
        return Optional.empty();
    }

    /** Of two others, one may be a cheat that stood still, and an honest update must not stand out against it. */
    private static double upperMedian(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted[(sorted.length - 1) / 2];
    }
}
