package dev.assay.workflow.owner;

import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of measuring a model.
 *
 * @param fault why there are no metrics, or no score on the test split
 * @param test on the owner's test split, if there is one
 */
public record Measurement(
        @Nullable Metrics metrics,
        @Nullable String fault,
        @Nullable ModelScore test) {
    public Measurement(@Nullable Metrics metrics, @Nullable String fault) {
        this(metrics, fault, null);
    }
}
