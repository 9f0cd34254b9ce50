package dev.assay.workflow.job;

import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Odds;
import org.jspecify.annotations.Nullable;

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

    /** On a chain, what is reserved for one host can pay no other. This allows for lost tasks, and for reserving ahead. */
    public long marginRows() {
        return job.onChain() == null ? 0 : rows(0, 1) + rows(0, job.training().rounds()) / 4;
    }

    /**
     * The least stake with which a cheat expects to lose more than the pay for the work that it saves, though none of its
     * pay is held yet. Faking only a part saves less for each chance of being caught.
     */
    public @Nullable Long deterringStake() {
        double chance = Odds.of(job.verify(), job.verify().segments()).whollyFake();
        if (job.onChain() == null || chance == 0) {
            return null;
        }
        long largest = plan.shardRows().stream()
                .mapToLong(rows -> new Batching(rows, job.training().batchSize())
                        .rowsBefore(job.training().stepsFor(rows)))
                .max()
                .orElseThrow();
        return (long) Math.min((double) price().cover(largest) / chance, (double) Funding.MOST_CREDITS) + 1;
    }

    public ChainTerms terms(Chequebook book) {
        int rounds = ChainTerms.LAG_ROUNDS + job.sync().maxStaleness();
        return new ChainTerms(
                book.job(), book.stake(), price(), plan.shardRows(), rounds, price().cover(rounds * rows(0, 1)));
    }
}
