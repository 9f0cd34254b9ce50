package dev.assay.workflow.status;

/**
 * Work, time and cost: as estimated before training, or as they turned out.
 *
 * @param tflops of training, as the owner counts them from the model
 * @param verificationTflops of the hosts' replays
 * @param seconds that the rounds take, without any wait for hosts or funds before them
 */
public record Effort(double tflops, double verificationTflops, double seconds, long credits) {}
