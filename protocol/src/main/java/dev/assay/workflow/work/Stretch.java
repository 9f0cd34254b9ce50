package dev.assay.workflow.work;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/**
 * Segments to run, and the state to run them from.
 *
 * @param start the round's weights for a range from boundary 0, else a checkpoint that the trainer opened
 * @param committed the hashes that such a checkpoint has to have, which its reader checks; missing for a start that
 *     the owner has made or checked
 */
public record Stretch(
        SegmentRange range, Sealed start, @Nullable StateHashes committed) {
    /** What a boundary says of its state, and nothing of the segment that led there. */
    public record StateHashes(Sha256 weights, Sha256 optimizer) {}

    public Stretch(SegmentRange range, Sealed start) {
        this(range, start, null);
    }
}
