package dev.assay.workflow.owner;

import dev.assay.crypto.PublicIdentity;
import dev.assay.executor.ModelSummary;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Recipe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job made ready: all that the workflow has to know about the data and the model.
 *
 * @param shardRows the owner's own count for each shard, which weights the aggregate; for a site, its claim up to the cap
 * @param calibration the coordinator's own
 * @param evaluationSeconds how long the coordinator takes to score a round
 * @param refereed whether the coordinator has the kind of device that the job asks for
 * @param sites the host of each shard, where the rows are resident; otherwise empty
 * @param notes what was assumed on the way, for the user to see
 * @param encoded missing for a job without a codec
 */
public record Plan(
        PublicIdentity owner,
        Sealed dataset,
        Recipe recipe,
        List<Integer> shardRows,
        int rowBytes,
        ModelSummary model,
        Weights initial,
        Calibration calibration,
        double evaluationSeconds,
        boolean refereed,
        List<Site> sites,
        List<String> notes,
        @Nullable EncodedBytes encoded) {
    public Plan(
            PublicIdentity owner,
            Sealed dataset,
            Recipe recipe,
            List<Integer> shardRows,
            int rowBytes,
            ModelSummary model,
            Weights initial,
            Calibration calibration,
            double evaluationSeconds,
            boolean refereed,
            List<Site> sites,
            List<String> notes) {
        this(
                owner,
                dataset,
                recipe,
                shardRows,
                rowBytes,
                model,
                initial,
                calibration,
                evaluationSeconds,
                refereed,
                sites,
                notes,
                null);
    }

    /** What a trainer uploads, and what a host fetches of a round's weights. */
    public record EncodedBytes(long update, long change) {}

    /** A host with rows of its own, and how many it says that it trains on. */
    public record Site(HostName host, int rows) {}

    public List<HostName> siteNames() {
        return sites.stream().map(Site::host).toList();
    }
}
