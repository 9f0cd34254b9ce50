package dev.assay.workflow.status;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.Monitor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finished round. Accuracy and loss are the owner's own measure on the held-out rows, or the sites' word on their
 * validation rows. The earlier rounds of a very long job lose {@code traffic}, {@code included} and {@code sites}.
 *
 * @param accuracy missing for regression
 * @param rows that were trained on for this round's aggregate
 * @param updateBytes the uploads that went into the aggregate
 * @param totalBytes all that hosts uploaded, and all that they say they fetched
 * @param ownerBytes what of that crossed the owner's link, with all else that the coordinator moved to and from a store
 *     that hosts reach directly; missing under protocol 1
 * @param traffic the same as {@code totalBytes} for each host
 * @param included missing for a job in which every round has every shard
 * @param hiddenChange the largest movement that false segments could have injected into one shard-round with even odds
 *     of passing, as a share of the round's median update; missing if nothing bounds it
 * @param trainingLoss of the round's model on a fixed sample of the training rows, measured as {@code loss} is
 * @param monitored the figure of {@code training.monitor}, unless that is the loss or the accuracy
 */
public record RoundStatus(
        int round,
        Sha256 weightsSha256,
        @Nullable Double accuracy,
        double loss,
        double seconds,
        long rows,
        long updateBytes,
        long totalBytes,
        @Nullable Long ownerBytes,
        @Nullable Map<HostName, Traffic> traffic,
        Coverage coverage,
        @Nullable List<Included> included,
        @Nullable List<SiteScore> sites,
        @Nullable Double hiddenChange,
        @Nullable Double trainingLoss,
        @Nullable Double monitored) {
    /** With only what protocol 1 knew. */
    public RoundStatus(
            int round,
            Sha256 weightsSha256,
            @Nullable Double accuracy,
            double loss,
            double seconds,
            long rows,
            long updateBytes,
            long totalBytes,
            @Nullable Map<HostName, Traffic> traffic,
            Coverage coverage,
            @Nullable List<Included> included,
            @Nullable List<SiteScore> sites) {
        this(
                round,
                weightsSha256,
                accuracy,
                loss,
                seconds,
                rows,
                updateBytes,
                totalBytes,
                null,
                traffic,
                coverage,
                included,
                sites,
                null,
                null,
                null);
    }

    /** An update in the aggregate, and how many rounds had closed since its start. */
    public record Included(int shard, HostName host, int staleness) {}

    public @Nullable Double figure(Monitor monitor) {
        return monitor.pick(loss, accuracy, monitored);
    }

    /** The entries that grow with the number of hosts and shards. */
    public int details() {
        return (traffic == null ? 0 : traffic.size())
                + (included == null ? 0 : included.size())
                + (sites == null ? 0 : 2 * sites.size());
    }

    public RoundStatus withoutDetails() {
        return new RoundStatus(
                round,
                weightsSha256,
                accuracy,
                loss,
                seconds,
                rows,
                updateBytes,
                totalBytes,
                ownerBytes,
                null,
                coverage,
                null,
                null,
                hiddenChange,
                trainingLoss,
                monitored);
    }
}
