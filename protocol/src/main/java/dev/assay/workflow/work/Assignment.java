package dev.assay.workflow.work;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work with its inputs, all sealed to the owner. The owner turns it into a grant for a host, or runs it as referee.
 *
 * @param sketchSeed given if the replay is to sketch both ends of each segment
 * @param kept as in the round's start {@link Weights}
 * @param change likewise
 */
public record Assignment(
        Sealed dataset,
        ShardRound work,
        List<Stretch> stretches,
        @Nullable Sha256 sketchSeed,
        @Nullable Sealed kept,
        @Nullable Sealed change) {
    public Assignment(Sealed dataset, ShardRound work, List<Stretch> stretches) {
        this(dataset, work, stretches, null, null, null);
    }

    /** The whole shard-round, from the round's start weights. */
    public static Assignment whole(Sealed dataset, ShardRound work, Weights start) {
        return new Assignment(
                dataset, work, List.of(new Stretch(work.whole(), start.sealed())), null, start.kept(), start.change());
    }

    /** Other segments of the same shard-round. */
    public Assignment with(List<Stretch> others, @Nullable Sha256 seed) {
        return new Assignment(dataset, work, others, seed, kept, needsWeights(others) ? change : null);
    }

    /** One stretch of the same shard-round, which may be cut into other segments. */
    public Assignment only(ShardRound cut, SegmentRange range, Sealed start) {
        return new Assignment(
                dataset, cut, List.of(new Stretch(range, start)), null, kept, range.from() == 0 ? change : null);
    }

    /** Of a whole shard-round, so many segments and then the same again. */
    public Assignment twice(int segments) {
        Stretch once = new Stretch(
                new SegmentRange(0, Math.min(segments, work.segments())),
                stretches.get(0).start());
        return with(List.of(once, once), null);
    }

    /** Whether it starts from the owner's weights alone, so that no host can be the cause of a fault in it. */
    public boolean needsNoOpening() {
        return stretches.stream().allMatch(stretch -> stretch.range().from() == 0);
    }

    /** The stretches that start from a checkpoint of the trainer's, which the owner has not read. */
    public List<Stretch> opened() {
        return stretches.stream().filter(stretch -> stretch.committed() != null).toList();
    }

    public List<SegmentRange> ranges() {
        return stretches.stream().map(Stretch::range).toList();
    }

    public boolean coversAll() {
        return ranges().equals(List.of(work.whole()));
    }

    /** The ranges whose boundaries a replay reaches. One of all segments goes on to encode the update. */
    public List<SegmentRange> reached() {
        return coversAll() ? List.of(new SegmentRange(0, work.lastBoundary())) : ranges();
    }

    public int steps() {
        return ranges().stream().mapToInt(work::stepsIn).sum();
    }

    private static boolean needsWeights(List<Stretch> stretches) {
        return stretches.stream().anyMatch(stretch -> stretch.range().from() == 0);
    }
}
