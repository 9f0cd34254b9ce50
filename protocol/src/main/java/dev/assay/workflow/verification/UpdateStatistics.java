package dev.assay.workflow.verification;

/**
 * What the owner measured on one update.
 *
 * @param cosine against the sum of the round's other updates; 0 if there are none
 * @param heldOutLoss of the update's own weights, on a sample of the held-out rows
 */
public record UpdateStatistics(double norm, double cosine, double heldOutLoss) {}
