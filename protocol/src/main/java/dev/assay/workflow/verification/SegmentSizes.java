package dev.assay.workflow.verification;

import dev.assay.crypto.Sha256;
import java.util.List;

/**
 * What the owner measured between a trainer's sketches. The first and the last sketch are its own, so whatever false
 * segments moved is in their sizes.
 *
 * @param along how far each segment went in the direction of the whole update, so that these add up to its length
 * @param sketches for each segment, the hash that its replay has to reach
 * @param complete false if the optimizer has state whose effect on later steps is unknown
 * @param resumed whether the round began with second moments or anchors, which the owner has sketched itself
 * @param reshaped whether it leaves a kept state with other tensors than it began with
 */
public record SegmentSizes(
        List<Double> sizes,
        List<Double> along,
        List<Sha256> sketches,
        boolean complete,
        boolean resumed,
        boolean reshaped) {
    public SegmentSizes(List<Double> sizes, List<Double> along, List<Sha256> sketches, boolean complete) {
        this(sizes, along, sketches, complete, false, false);
    }

    public SegmentSizes withReshaped(boolean other) {
        return new SegmentSizes(sizes, along, sketches, complete, resumed, other);
    }

    /** Whether the sizes of the segments that were replayed are true. */
    public boolean areBorneOutBy(Replay replay) {
        return replay.boundaries().stream()
                .allMatch(end -> sketches.get(end.index() - 1).equals(end.sketches()));
    }
}
