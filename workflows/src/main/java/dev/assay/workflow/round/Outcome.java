package dev.assay.workflow.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.status.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * A model that a job has made.
 *
 * @param round the round that made it, or 0 for the first weights
 * @param metrics only for the model that the job delivers
 */
public record Outcome(int round, Weights weights, @Nullable Metrics metrics) {}
