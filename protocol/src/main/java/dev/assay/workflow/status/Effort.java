package dev.assay.workflow.status;

import org.jspecify.annotations.Nullable;

/**
 * Work, time and cost: as estimated before training, or as they turned out.
 *
 * @param tflops of training, as the owner counts them from the model
 * @param verificationTflops of the hosts' replays
 * @param seconds that the rounds take, without any wait for hosts or funds before them
 * @param stake in an estimate for a chain, the least that makes cheating a loss; missing where none would
 */
public record Effort(
        double tflops,
        double verificationTflops,
        double seconds,
        long credits,
        @Nullable Long stake) {
    public Effort(double tflops, double verificationTflops, double seconds, long credits) {
        this(tflops, verificationTflops, seconds, credits, null);
    }
}
