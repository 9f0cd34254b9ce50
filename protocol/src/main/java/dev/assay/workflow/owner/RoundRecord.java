package dev.assay.workflow.owner;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to check a finished round again, or to go back to its start.
 *
 * @param work the shard-rounds that rest on the word of hosts
 */
public record RoundRecord(int round, Weights start, List<Work> work) {
    /**
     * Who trained a shard, who vouched for it, and the hash of the weights that went into the aggregate.
     *
     * @param inFull whether the verifiers signed for all of it; missing under protocol 1
     */
    public record Work(
            int shard,
            HostName trainer,
            List<HostName> verifiers,
            Sha256 end,
            @Nullable Stale stale,
            @Nullable Boolean inFull) {
        public Work(int shard, HostName trainer, List<HostName> verifiers, Sha256 end, @Nullable Stale stale) {
            this(shard, trainer, verifiers, end, stale, null);
        }
    }
}
