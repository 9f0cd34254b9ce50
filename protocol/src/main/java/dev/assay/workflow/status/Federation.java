package dev.assay.workflow.status;

import dev.assay.workflow.message.HostName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sites of a job whose rows are resident.
 *
 * @param selfReported always true: their rows, and every loss and accuracy of the job, are the sites' own word
 */
public record Federation(String dataset, boolean selfReported, List<Site> sites) {
    /**
     * One site, with its figures for the delivered model if it gave any.
     *
     * @param countedRows its rows up to the cap, which set its steps, its weight and its pay
     */
    public record Site(
            HostName host,
            int rows,
            int countedRows,
            @Nullable Double testLoss,
            @Nullable Double testAccuracy) {}
}
