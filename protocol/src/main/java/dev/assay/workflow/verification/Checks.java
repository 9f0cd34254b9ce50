package dev.assay.workflow.verification;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.host.Lease;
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
    public static Optional<Offence> commitment(Commitment commitment, int segments, Weights start) {
        // The same layout gives the same size, so nothing larger is ever fetched.
        return boundaries(commitment, segments, start)
                .or(() -> commitment.upload().blob().size()
                                == start.sealed().blob().size()
                        ? Optional.empty()
                        : Optional.of(Offence.of(Offence.Kind.WRONG_UPLOAD_SIZE)));
    }

    /** For an update that is encoded, which takes one more boundary. */
    public static Optional<Offence> encodedCommitment(Commitment commitment, int segments, Weights start) {
        return boundaries(commitment, segments + 1, start)
                .or(() -> commitment.upload().blob().size()
                                <= start.sealed().blob().size()
                        ? Optional.empty()
                        : Optional.of(Offence.of(Offence.Kind.OVERSIZED_ENCODING)));
    }

    /** The optimizer's state comes with a commitment if the job keeps it, and only then. */
    public static Optional<Offence> state(Commitment commitment, boolean kept, Weights start) {
        Sealed state = commitment.state();
        boolean fits = state == null
                ? !kept
                : kept
                        && state.blob().size()
                                <= Lease.largestCheckpoint(start.sealed().blob().size());
        return fits ? Optional.empty() : Optional.of(Offence.of(Offence.Kind.WRONG_UPLOAD_SIZE));
    }

    private static Optional<Offence> boundaries(Commitment commitment, int segments, Weights start) {
        List<Boundary> boundaries = commitment.boundaries();
        if (!indexes(boundaries)
                .equals(IntStream.rangeClosed(0, segments).boxed().toList())) {
            return Optional.of(Offence.of(Offence.Kind.WRONG_BOUNDARIES));
        }
        // The hash of a kept state is in the store, so the inspection of the upload compares that.
        Boundary first = start.kept() == null
                ? Boundary.start(start.sha256())
                : new Boundary(0, start.sha256(), boundaries.get(0).optimizer(), 0);
        if (!boundaries.get(0).equals(first)) {
            return Optional.of(Offence.of(Offence.Kind.WRONG_START));
        }
        if (boundaries.stream().anyMatch(boundary -> boundary.norm() < 0)) {
            return Optional.of(Offence.of(Offence.Kind.NEGATIVE_NORM));
        }
        return Optional.empty();
    }

    /** A path is never shorter than the straight line, so a large step cannot hide behind small declared norms. */
    public static Optional<Offence> norms(Commitment commitment, double updateNorm) {
        double declared = 0;
        for (Boundary boundary : commitment.boundaries()) {
            declared += boundary.norm();
        }
        return updateNorm > declared * (1 + ROUNDING)
                ? Optional.of(Offence.of(Offence.Kind.NORMS_TOO_SMALL))
                : Optional.empty();
    }

    public static Optional<Offence> replay(Replay replay, List<SegmentRange> ranges) {
        List<Integer> expected =
                ranges.stream().flatMapToInt(SegmentRange::reached).boxed().toList();
        return indexes(replay.boundaries()).equals(expected)
                ? Optional.empty()
                : Optional.of(Offence.of(Offence.Kind.WRONG_SEGMENTS_REPLAYED));
    }

    private static List<Integer> indexes(List<Boundary> boundaries) {
        return boundaries.stream().map(Boundary::index).toList();
    }
}
