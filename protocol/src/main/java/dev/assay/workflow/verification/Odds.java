package dev.assay.workflow.verification;

import dev.assay.workflow.spec.Verify;

/**
 * The chance that the draw alone catches a false shard-round, for a trainer without an accomplice among its verifiers.
 * The screens can only add to it.
 */
public record Odds(double whollyFake, double halfFake, double oneSegment) {
    public static Odds of(Verify verify, int segments) {
        return new Odds(
                catching(verify, segments, segments),
                catching(verify, segments, Math.max(1, segments / 2)),
                catching(verify, segments, 1));
    }

    /** The lower of both, figure by figure. */
    public Odds worst(Odds other) {
        return new Odds(
                Math.min(whollyFake, other.whollyFake),
                Math.min(halfFake, other.halfFake),
                Math.min(oneSegment, other.oneSegment));
    }

    private static double catching(Verify verify, int segments, int falseSegments) {
        double allTrue = 1;
        for (int drawn = 0; drawn < verify.checksAmong(segments); drawn++) {
            allTrue *= Math.max(0, segments - falseSegments - drawn) / (double) (segments - drawn);
        }
        return Math.round(verify.rate() * (1 - allTrue) * 1e9) / 1e9;
    }
}
