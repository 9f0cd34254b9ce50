package dev.assay.workflow.job;

import dev.assay.executor.Optimizer;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.work.LinkSpeed;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** How long a job's rounds take, part by part. */
final class RoundTime {
    // A verified shard-round is three tasks and their checks, each a trip through Temporal.
    private static final double SECONDS_PER_TURN = 0.05;
    // The aggregate is one more.
    private static final double SECONDS_PER_AGGREGATE = 0.03;
    // The owner's side serves the shards one after the other.
    private static final double SECONDS_PER_SHARD = 0.07;
    // A probe trains on one batch again and again; real batches are gathered from the chunks.
    private static final double GATHERED_BYTES_PER_SECOND = 600e6;
    // Hashing a checkpoint, measuring it and writing it.
    private static final double COMMITTED_BYTES_PER_SECOND = 500e6;
    // Encrypted, through the gateway and the store, on a local network.
    private static final double MOVED_BYTES_PER_SECOND = 90e6;

    private RoundTime() {}

    static double total(JobSpec job, Plan plan, double secondsPerStep, int hosts, @Nullable LinkSpeed link) {
        Verify verify = job.verify();
        int shardRows = Collections.max(plan.shardRows());
        int steps = job.training().stepsFor(shardRows);
        int segments = Math.min(verify.segments(), steps);
        double checks = verify.rate() * verify.checksAmong(segments);
        double replayed = verify.verifiers() * checks / segments;
        double weights = (double) plan.initial().sealed().blob().size();
        double checkpoint = checkpointBytes(job, plan);

        double gathering = (double) job.training().batchSize() * plan.rowBytes() / GATHERED_BYTES_PER_SECOND;
        double computing = (1 + replayed)
                * (steps * (secondsPerStep + gathering) + segments * checkpoint / COMMITTED_BYTES_PER_SECOND);
        double opened = verify.checksAmong(segments) == segments ? verify.rate() * weights : checks * checkpoint;
        double moving = (2 * weights + (1 + verify.verifiers()) * opened) / MOVED_BYTES_PER_SECOND;
        double turns = Math.ceil((double) job.shards() * job.replicas() / (job.isResident() ? job.shards() : hosts));
        double data = turns * shardRows * plan.rowBytes() * (checks > 0 ? 2 : 1) / MOVED_BYTES_PER_SECOND;
        double aggregating = SECONDS_PER_AGGREGATE
                + job.shards() * SECONDS_PER_SHARD
                + (job.shards() + 2) * weights / MOVED_BYTES_PER_SECOND
                + plan.evaluationSeconds();
        double local = data + job.training().rounds() * (turns * (computing + moving + SECONDS_PER_TURN) + aggregating);
        return link == null
                ? local
                : local + LinkTime.total(job, plan, link, segments, turns, computing / (1 + replayed) + aggregating);
    }

    static double checkpointBytes(JobSpec job, Plan plan) {
        return (double) plan.initial().sealed().blob().size()
                * (1 + statesPerWeight(job.training().optimizer()));
    }

    static int statesPerWeight(Optimizer optimizer) {
        if (optimizer.type() == Optimizer.Type.SGD) {
            return optimizer.momentum() > 0 ? 1 : 0;
        }
        return 2;
    }
}
