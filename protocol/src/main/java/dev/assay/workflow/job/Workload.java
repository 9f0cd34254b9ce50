package dev.assay.workflow.job;

import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;

/** How many rows a job's plan has its hosts run, to train and to verify. */
public record Workload(JobSpec job, Plan plan) {
    public long trainingRows(int afterRound, int throughRound) {
        long rows = 0;
        for (int shardRows : plan.shardRows()) {
            Batching batching = new Batching(shardRows, job.training().batchSize());
            long steps = job.training().stepsFor(shardRows);
            long before = job.roundsBefore() * steps;
            rows += batching.rowsBefore(before + throughRound * steps)
                    - batching.rowsBefore(before + afterRound * steps);
        }
        return rows;
    }

    /** With every replica, with every draw on the longest segments, and with no replay that a screen or a cheat calls for. */
    public long verificationRows(int afterRound, int throughRound) {
        Verify verify = job.verify();
        long sampled = 0;
        for (int shardRows : plan.shardRows()) {
            int steps = job.training().stepsFor(shardRows);
            int segments = Math.min(verify.segments(), steps);
            long segmentRows = (long) ((steps + segments - 1) / segments)
                    * new Batching(shardRows, job.training().batchSize()).largest();
            sampled += verify.checksAmong(segments) * segmentRows;
        }
        long trained = trainingRows(afterRound, throughRound);
        long rows = Math.min(sampled * (throughRound - afterRound), trained);
        return (job.replicas() - 1) * trained + (long) Math.ceil(verify.rate() * verify.verifiers() * (double) rows);
    }

    public long rows(int afterRound, int throughRound) {
        return trainingRows(afterRound, throughRound) + verificationRows(afterRound, throughRound);
    }

    public Price price() {
        return new Price(job.creditsPerTflop(), plan.model().trainingFlopsPerRow());
    }
}
