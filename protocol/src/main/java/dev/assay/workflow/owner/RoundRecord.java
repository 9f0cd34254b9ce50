package dev.assay.workflow.owner;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.verification.Ending;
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
     * @param state the hash of the optimizer's state at its end, where the job keeps that
     */
    public record Work(
            int shard,
            HostName trainer,
            List<HostName> verifiers,
            Sha256 end,
            @Nullable Stale stale,
            @Nullable Boolean inFull,
            @Nullable Sha256 state) {
        public Work(int shard, HostName trainer, List<HostName> verifiers, Sha256 end, @Nullable Stale stale) {
            this(shard, trainer, verifiers, end, stale, null, null);
        }

        public Ending ending() {
            return new Ending(end, state);
        }
    }
}
