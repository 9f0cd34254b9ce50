package dev.assay.workflow.verification;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.work.SegmentRange;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The checks that always apply, whatever the draw. Each returns how a signed result breaks the protocol, if it does. */
public final class Checks {
    // Each norm is a sum in double precision, so honest norms fall short of the update by rounding alone.
    private static final double ROUNDING = 1e-6;

    private Checks() {}

    /** For end weights that are uploaded as they are. */
    public static Optional<String> commitment(Commitment commitment, int segments, Weights start) {
        // The same layout gives the same size, so nothing larger is ever fetched.
        return boundaries(commitment, segments, start)
                .or(() -> commitment.upload().blob().size()
                                == start.sealed().blob().size()
                        ? Optional.empty()
                        : Optional.of("its upload has not the size of the model"));
    }

    /** For an update that is encoded, which takes one more boundary. */
    public static Optional<String> encodedCommitment(Commitment commitment, int segments, Weights start) {
        return boundaries(commitment, segments + 1, start)
                .or(() -> commitment.upload().blob().size()
                                <= start.sealed().blob().size()
                        ? Optional.empty()
                        : Optional.of("its encoded update is larger than the model"));
    }

    private static Optional<String> boundaries(Commitment commitment, int segments, Weights start) {
        List<Boundary> boundaries = commitment.boundaries();
        if (!indexes(boundaries)
                .equals(IntStream.rangeClosed(0, segments).boxed().toList())) {
            return Optional.of("its commitment does not have boundaries 0 to " + segments);
        }
        if (!boundaries.get(0).equals(Boundary.start(start.sha256()))) {
            return Optional.of("its commitment does not start from the round's weights");
        }
        if (boundaries.stream().anyMatch(boundary -> boundary.norm() < 0)) {
            return Optional.of("its commitment declares a negative norm");
        }
        return Optional.empty();
    }

    /** A path is never shorter than the straight line, so a large step cannot hide behind small declared norms. */
    public static Optional<String> norms(Commitment commitment, double updateNorm) {
        double declared = 0;
        for (Boundary boundary : commitment.boundaries()) {
            declared += boundary.norm();
        }
        return updateNorm > declared * (1 + ROUNDING)
                ? Optional.of("its declared norms cannot add up to its update")
                : Optional.empty();
    }

    public static Optional<String> replay(Replay replay, List<SegmentRange> ranges) {
        List<Integer> expected =
                ranges.stream().flatMapToInt(SegmentRange::reached).boxed().toList();
        return indexes(replay.boundaries()).equals(expected)
                ? Optional.empty()
                : Optional.of("its replay is not of the segments that it was given");
    }

    private static List<Integer> indexes(List<Boundary> boundaries) {
        return boundaries.stream().map(Boundary::index).toList();
    }
}
