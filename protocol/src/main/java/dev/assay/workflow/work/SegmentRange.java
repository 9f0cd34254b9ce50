package dev.assay.workflow.work;

import java.util.stream.IntStream;

/** The segments between two boundaries. Boundary 0 is the start of the round, and segment 0 ends at boundary 1. */
public record SegmentRange(int from, int to) {
    /** The boundaries that training over this range reaches. */
    public IntStream reached() {
        return IntStream.rangeClosed(from + 1, to);
    }
}
