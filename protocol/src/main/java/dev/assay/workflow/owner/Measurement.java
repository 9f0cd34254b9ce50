package dev.assay.workflow.owner;

import dev.assay.workflow.status.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of measuring a model.
 *
 * @param fault why there are no metrics
 */
public record Measurement(
        @Nullable Metrics metrics, @Nullable String fault) {}
