package dev.assay.orchestration.round;

import dev.assay.crypto.Signature;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Draw;

/**
 * A submission that has passed the checks that always apply.
 *
 * @param seed the owner's signature over its commitment
 * @param updateNorm as the owner measured it
 */
record CheckedResult(Submission submission, Signature seed, double updateNorm) {
    Draw draw(Verify settings) {
        return Draw.of(seed, settings, submission.work().segments());
    }
}
