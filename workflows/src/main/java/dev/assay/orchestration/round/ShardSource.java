package dev.assay.orchestration.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.SiteScore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a round does differently for packed data and for rows that stay on their sites. */
interface ShardSource {
    /** The figures of a round's model, and the sites' own word where they come from that. */
    record Score(
            @Nullable Double accuracy,
            double loss,
            @Nullable List<SiteScore> sites,
            @Nullable Double trainingLoss) {}

    /** Says which host is to have which shard in the next round. */
    void deal();

    /** The rule by which a round closes. */
    Sync sync();

    /** The shards that the next round is to have, in the order in which they start. */
    List<Integer> lineUp(Progress progress);

    /** How the shards stand while {@link #lineUp} is at work. */
    default List<JobStatus.Shard> beforeLineUp() {
        return List.of();
    }

    /** One of those that are lined up. */
    Shard shard(Progress progress, int index);

    Score score(int round, Aggregation.Merged merged, List<Shard> results, long roundMillis);

    /** How weights that no round made do on the held-out rows, if that can be told. */
    Optional<ModelScore> scoreStart(Weights weights);

    /** The model to deliver, given what the owner could measure. */
    Outcome outcome(int round, Weights weights, @Nullable Metrics metrics);

    /** Makes the first weights again, which the store has lost. */
    Weights firstWeights();
}
