package dev.assay.workflow.status;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finished round. Accuracy and loss are the owner's own measure, on the held-out rows.
 *
 * @param accuracy missing for regression
 * @param updateBytes the uploads that went into the aggregate
 * @param totalBytes all that hosts uploaded, and all that they say they fetched
 * @param traffic the same for each host; missing for the earlier rounds of a very long job
 */
public record RoundStatus(
        int round,
        Sha256 weightsSha256,
        @Nullable Double accuracy,
        double loss,
        double seconds,
        long updateBytes,
        long totalBytes,
        @Nullable Map<HostName, Traffic> traffic,
        Coverage coverage) {
    public RoundStatus withoutTraffic() {
        return new RoundStatus(round, weightsSha256, accuracy, loss, seconds, updateBytes, totalBytes, null, coverage);
    }
}
