package dev.assay.orchestration.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Packed shards whose rounds are lined up in another way. The model is scored and delivered as for any others. */
abstract class ArrangedShards implements ShardSource {
    final PackedShards packed;

    ArrangedShards(PackedShards packed) {
        this.packed = packed;
    }

    @Override
    public final Score score(int round, Aggregation.Merged merged, List<Shard> results, long roundMillis) {
        return packed.score(round, merged, results, roundMillis);
    }

    @Override
    public final Optional<ModelScore> scoreStart(Weights weights) {
        return packed.scoreStart(weights);
    }

    @Override
    public final Outcome outcome(int round, Weights weights, @Nullable Metrics metrics) {
        return packed.outcome(round, weights, metrics);
    }

    @Override
    public final Weights firstWeights() {
        return packed.firstWeights();
    }
}
