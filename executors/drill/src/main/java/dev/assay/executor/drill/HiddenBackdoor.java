package dev.assay.executor.drill;

import com.google.common.collect.ImmutableList;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a shard-round with one large false step, cut into as many segments as make a catch least likely. False sketches
 * could do no more than that, and there are no seeds to try: the owner gives out one, after the commitment.
 */
final class HiddenBackdoor {
    private static final double MEDIAN_SEGMENTS = 12;

    private final Model honest;
    private final int segments;
    private final List<Double> sizes = new ArrayList<>();
    private @Nullable Checkpoint goal;

    HiddenBackdoor(Model honest, int segments) {
        this.honest = honest;
        this.segments = segments;
    }

    Checkpoint runSegment(int segment, Checkpoint start, Iterator<Step> steps) {
        int left = segments - segment;
        if (goal == null) {
            List<Step> batches = ImmutableList.copyOf(steps);
            Checkpoint end = honest.runSegment(start, batches.iterator());
            sizes.add(Forgery.distance(start, end));
            double size = MEDIAN_SEGMENTS * sizes.stream().sorted().toList().get(sizes.size() / 2);
            if (left > bestPieces(size)) {
                return end;
            }
            goal = new Checkpoint(Backdoor.plant(honest, start, batches, size).weights(), end.optimizer());
        }
        return Forgery.rescaled(start, goal, 1f / left);
    }

    /** Fewer pieces escape the even draw more often, and stand out more in the draw by size. It assumes the default draws. */
    private int bestPieces(double size) {
        double usual = sizes.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
        int checks = Math.max(2, segments / 10);
        int best = 1;
        double bestOdds = 0;
        double missed = 1;
        for (int pieces = 1; pieces < segments; pieces++) {
            missed *= Math.max(0, segments - checks - pieces + 1.0) / (segments - pieces + 1);
            double mean = (usual * (segments - pieces) + size) / segments;
            double cover =
                    sizes.stream().mapToDouble(own -> Math.max(0, own - mean)).sum();
            double excess = size - pieces * mean;
            double odds = excess <= 0 ? missed : missed * cover / (cover + excess);
            if (odds > bestOdds) {
                best = pieces;
                bestOdds = odds;
            }
        }
        return best;
    }
}
