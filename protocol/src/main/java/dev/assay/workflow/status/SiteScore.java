package dev.assay.workflow.status;

import dev.assay.workflow.message.HostName;
import org.jspecify.annotations.Nullable;

/**
 * What a site says of a round's model, on its own rows.
 *
 * @param selfReported always true: nobody can check it
 */
public record SiteScore(
        HostName host,
        @Nullable Double trainLoss,
        double validationLoss,
        @Nullable Double validationAccuracy,
        boolean selfReported) {}
