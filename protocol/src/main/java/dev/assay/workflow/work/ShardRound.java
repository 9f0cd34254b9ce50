package dev.assay.workflow.work;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.spec.Batching;
import java.util.List;
import java.util.Objects;

/**
 * One shard's training in one round.
 *
 * @param round counted from 1
 * @param shard counted from 0
 * @param profile the calibration hash of the machines on which this work is to be done
 */
public record ShardRound(int round, int shard, int steps, int segments, Recipe recipe, Sha256 profile) {
    // Each piece is a boundary in the history, and each cut into pieces a trip to two hosts.
    private static final int PIECES = 64;

    /** The round as the row order, the seeds and the schedule count it: on from the jobs that this one continues. */
    public int overallRound() {
        return round + Objects.requireNonNullElse(recipe.roundsBefore(), 0);
    }

    /** The steps of all earlier rounds, counted in the same way. */
    public long earlierSteps() {
        return (overallRound() - 1L) * steps;
    }

    /** How many of the round's steps come before a boundary. */
    public int stepsBefore(int boundary) {
        return (int) ((long) boundary * steps / segments);
    }

    /** How many steps the optimizer's state has seen before the step with this index in the round. */
    public int optimizerSteps(int step) {
        long earlier = keepsState() ? earlierSteps() : 0;
        // Long before this many, no bias is left to correct.
        return (int) Math.min(earlier + step, 1 << 30);
    }

    public boolean keepsState() {
        return recipe.model().optimizer().keepsState();
    }

    public int stepsIn(SegmentRange range) {
        return stepsBefore(range.to()) - stepsBefore(range.from());
    }

    /** The rows that these segments run. */
    public long rows(Batching batching, List<SegmentRange> ranges) {
        return ranges.stream()
                .mapToLong(range -> batching.rowsBefore(earlierSteps() + stepsBefore(range.to()))
                        - batching.rowsBefore(earlierSteps() + stepsBefore(range.from())))
                .sum();
    }

    /** The learning rate of the step with this index in the round. */
    public double learningRate(int step) {
        return recipe.learningRate() * scheduled(step);
    }

    /** The share of the job's learning rate that this step gets. */
    public double scheduled(int step) {
        return recipe.schedule().share(overallRound(), step, steps);
    }

    /** The last boundary of a commitment. With a codec, encoding the update counts as one more segment. */
    public int lastBoundary() {
        return recipe.coding() == null ? segments : segments + 1;
    }

    /** For a task that builds no model. A definition can be large, and each copy of it stays in the history. */
    public ShardRound withoutDefinition() {
        return new ShardRound(round, shard, steps, segments, recipe.withoutDefinition(), profile);
    }

    public SegmentRange whole() {
        return new SegmentRange(0, segments);
    }

    public String place() {
        return "round " + round + ", shard " + shard;
    }

    /** The same steps in more segments, among whose boundaries are all of these. At the finest, each is one step. */
    public ShardRound finer() {
        return new ShardRound(round, shard, steps, (int) Math.min(steps, (long) segments * PIECES), recipe, profile);
    }

    /** The segments of {@link #finer} that make up one of these. */
    public SegmentRange piecesOf(int segment) {
        return finer().segments == steps
                ? new SegmentRange(stepsBefore(segment), stepsBefore(segment + 1))
                : new SegmentRange(segment * PIECES, (segment + 1) * PIECES);
    }
}
