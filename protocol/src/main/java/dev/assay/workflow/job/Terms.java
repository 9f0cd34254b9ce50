package dev.assay.workflow.job;

import dev.assay.crypto.Sha256;
import dev.assay.executor.Evaluation;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.Continues;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Odds;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is fixed for a job before round 1.
 *
 * @param secondsPerStep what a step is expected to take
 */
public record Terms(JobKey key, JobSpec job, Plan plan, Sha256 profile, double secondsPerStep) {

    public ShardRound work(int round, int shard) {
        int steps = steps(shard);
        return new ShardRound(round, shard, steps, Math.min(job.verify().segments(), steps), plan.recipe(), profile);
    }

    public int steps(int shard) {
        return job.training().stepsFor(plan.shardRows().get(shard));
    }

    public List<Integer> shards() {
        return IntStream.range(0, job.shards()).boxed().toList();
    }

    /** The odds for the shard that has the worst. */
    public Odds odds() {
        return shards().stream()
                .map(shard -> Odds.of(job.verify(), work(1, shard).segments()))
                .reduce(Odds::worst)
                .orElseThrow();
    }

    /** The rows that these segments run, which is what they are paid by. */
    public long rows(ShardRound work, List<SegmentRange> ranges) {
        return work.rows(
                new Batching(plan.shardRows().get(work.shard()), job.training().batchSize()), ranges);
    }

    public long trainingRows(int round, List<Integer> shards) {
        return shards.stream()
                .map(shard -> work(round, shard))
                .mapToLong(work -> rows(work, List.of(work.whole())))
                .sum();
    }

    /** Whether every round has every shard, so that the model does not depend on who came when. */
    public boolean isReproducible() {
        return job.sync().type() == Sync.Type.ALL && !job.isResident();
    }

    /** Whether hosts may be far faster than the referee, so that they do the replaying and it runs single steps. */
    public boolean narrowsDisputes() {
        return plan.refereed() && plan.recipe().model().exact() != null;
    }

    /** Whether the referee takes the seat of any verifier that fails or is slow. */
    public boolean refereeStandsIn() {
        return plan.refereed() && !narrowsDisputes();
    }

    public boolean hasClasses() {
        return plan.recipe().model().classes() > 0;
    }

    public @Nullable Double accuracy(Evaluation score) {
        return hasClasses() ? score.accuracy() : null;
    }

    public Assignment whole(int round, int shard, Weights start) {
        return Assignment.whole(plan.dataset(), work(round, shard), start);
    }

    /** Shards that differ by design would trip the screens that compare them, and be replayed in full every round. */
    public boolean screensUpdates() {
        return job.verify().mode() != Verify.Mode.NONE && job.data().partition().equals(Partition.IID);
    }

    /** What {@code keep: best} delivers if no round does better. */
    public Weights toBeat() {
        Continues earlier = job.continues();
        return earlier == null || earlier.best() == null ? plan.initial() : earlier.best();
    }
}
