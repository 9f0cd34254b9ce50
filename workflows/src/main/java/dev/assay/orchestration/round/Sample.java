package dev.assay.orchestration.round;

import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.work.Assignment;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What is to be replayed of a result.
 *
 * @param sizes what the draw went by; missing if all is replayed
 * @param hiddenMovement the most that false segments could inject with even odds of passing; empty if that is unknown
 */
record Sample(Assignment assignment, @Nullable SegmentSizes sizes, OptionalDouble hiddenMovement) {
    static Sample whole(CheckedResult result) {
        return new Sample(result.submission().whole(), null, OptionalDouble.of(0));
    }

    /** Whether the replay found the sketches that the trainer gave. */
    boolean wasSketchedTruly(Replay replay) {
        return sizes == null || sizes.areBorneOutBy(replay);
    }
}
