package dev.assay.workflow.work;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import java.util.List;

/** Work with its inputs, all sealed to the owner. The owner turns it into a grant for a host, or runs it as referee. */
public record Assignment(Sealed dataset, ShardRound work, List<Stretch> stretches) {
    /** The whole shard-round, from the round's start weights. */
    public static Assignment whole(Sealed dataset, ShardRound work, Weights start) {
        return new Assignment(dataset, work, List.of(new Stretch(work.whole(), start.sealed())));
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
}
