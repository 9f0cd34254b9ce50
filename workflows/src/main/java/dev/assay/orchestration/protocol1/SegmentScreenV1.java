package dev.assay.orchestration.protocol1;

import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Spots segments whose declared norm stands out. */
final class SegmentScreenV1 {
    static final String WORDS = "one segment is outsized";
    private static final double OUTSIZED_SEGMENT = 5;

    private SegmentScreenV1() {}

    /** Looks at the segments after the warm-up. */
    static boolean hasOutsizedSegment(Commitment commitment, int segments) {
        return outsized(commitment, segments).anyMatch(segment -> !isWarmUp(segment, segments));
    }

    /**
     * The outsized segments of a round's first quarter. An optimizer that starts afresh often makes them, so replaying
     * these is enough: a large false step is either in one of them, or has made its declared norm false.
     */
    static List<Integer> warmUp(Commitment commitment, int segments) {
        return outsized(commitment, segments)
                .filter(segment -> isWarmUp(segment, segments))
                .boxed()
                .toList();
    }

    private static boolean isWarmUp(int segment, int segments) {
        return segment < segments / 4;
    }

    private static IntStream outsized(Commitment commitment, int segments) {
        double[] norms = commitment.boundaries().stream()
                .skip(1)
                .limit(segments)
                .mapToDouble(Boundary::norm)
                .toArray();
        double limit = OUTSIZED_SEGMENT * Arrays.stream(norms).sorted().toArray()[(norms.length - 1) / 2];
        return IntStream.range(0, norms.length).filter(segment -> norms[segment] > limit);
    }
}
