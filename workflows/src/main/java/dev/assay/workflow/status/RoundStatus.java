package dev.assay.workflow.status;

import dev.assay.crypto.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * A finished round. Accuracy and loss are the owner's own measure, on the held-out rows.
 *
 * @param accuracy missing for regression
 * @param updateBytes the uploads that went into the aggregate
 * @param totalBytes all that hosts uploaded, and all that they say they fetched
 */
public record RoundStatus(
        int round,
        Sha256 weightsSha256,
        @Nullable Double accuracy,
        double loss,
        double seconds,
        long updateBytes,
        long totalBytes,
        Coverage coverage) {}
