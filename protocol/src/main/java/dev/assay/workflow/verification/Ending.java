package dev.assay.workflow.verification;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a shard-round leaves to the rounds after it.
 *
 * @param weights the hash of those that go into the aggregate
 * @param state the hash of the optimizer's state; missing unless the job keeps it
 */
public record Ending(Sha256 weights, @Nullable Sha256 state) {
    /** From the boundaries of a commitment, or of a replay of all segments. */
    public static Ending of(ShardRound work, List<Boundary> boundaries) {
        Boundary trained = boundaries.get(boundaries.size() - 1 - (work.lastBoundary() - work.segments()));
        return new Ending(
                boundaries.get(boundaries.size() - 1).weights(), work.keepsState() ? trained.optimizer() : null);
    }
}
