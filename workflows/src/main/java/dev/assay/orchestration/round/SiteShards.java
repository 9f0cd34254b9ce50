package dev.assay.orchestration.round;

import dev.assay.executor.Evaluation;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Outcome;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The sites' own rows. No other host can train them or replay the work, so a round may have to do without one. */
record SiteShards(
        Terms terms,
        Journal journal,
        HeldHosts held,
        HostConduct conduct,
        Tasks tasks,
        ResultChecks checks,
        SiteScores scores)
        implements ShardSource {
    @Override
    public void deal() {
        // Each site has its own.
    }

    @Override
    public Sync sync() {
        return terms.job().sync();
    }

    @Override
    public List<Integer> lineUp(Progress progress) {
        return progress.byNeglect(terms.shards());
    }

    @Override
    public Shard shard(Progress progress, int index) {
        return new SiteShard(terms.whole(progress.round() + 1, index, progress.weights()), progress.weights());
    }

    @Override
    public Score score(int round, Aggregation.Merged merged, List<Shard> results, long roundMillis) {
        List<Integer> trained =
                results.stream().map(shard -> shard.work().shard()).toList();
        SiteScores.Pooled reported = scores.validate(round, merged.weights(), trained, roundMillis);
        return new Score(
                reported.accuracy(), reported.loss(), scores.describe(reported), scores.trainingLoss(reported));
    }

    @Override
    public Optional<ModelScore> scoreStart(Weights weights) {
        return scores.validateStart(weights)
                .map(pooled -> new ModelScore(pooled.loss(), pooled.accuracy(), null, null));
    }

    @Override
    public Outcome outcome(int round, Weights weights, @Nullable Metrics metrics) {
        SiteScores.Pooled tested = scores.test(Math.max(1, round), weights).orElse(null);
        if (tested == null) {
            journal.note(new Event.NotTested());
            return new Outcome(round, weights, null);
        }
        Map<Integer, Evaluation> tests = new TreeMap<>();
        tested.bySite().forEach((shard, scored) -> tests.put(shard, scored.heldOut()));
        return new Outcome(round, weights, null, tests, tested.loss(), tested.accuracy());
    }

    @Override
    public Weights firstWeights() {
        throw FailureType.JOB_FAULT.failure("the store has lost the first weights. Run the job again.");
    }

    private final class SiteShard extends Shard {
        private final HostName site;
        private @Nullable String leftOut;
        private boolean stopped;
        private long waitedMillis;

        SiteShard(Assignment assignment, Weights start) {
            super(assignment, start, conduct);
            this.site = terms.plan().sites().get(assignment.work().shard()).host();
        }

        @Override
        void train() {
            while (!isAccepted() && leftOut == null) {
                held.take(site).ifPresent(this::attempt);
                if (journal.isConvicted(site)) {
                    leftOut = site + " was convicted";
                } else if (!isAccepted() && leftOut == null) {
                    awaitReturn();
                }
            }
        }

        /** There is nothing to replay a site's work on, and nobody to redo it. */
        @Override
        boolean restsOnHosts() {
            return false;
        }

        @Override
        Optional<String> leftOut() {
            return Optional.ofNullable(leftOut);
        }

        @Override
        boolean isBack() {
            return stopped && held.holds(site);
        }

        @Override
        boolean isPromising() {
            return leftOut == null && held.holds(site);
        }

        private void attempt(HeldHost host) {
            Payroll.Wage wage = tasks.hiring().hire(host, assignment, /* training= */ true);
            wages = List.of(wage);
            enter(JobStatus.Stage.TRAINING, site);
            Verdict verdict = trainAndCheck(host, wage);
            settle(verdict);
            if (verdict instanceof Verdict.FaultClaimed claim) {
                leftOut = site + " failed: " + claim.fault().words();
                journal.note(new Event.SiteLeftOut(
                        site, work().round(), claim.fault().brief()));
            }
        }

        private Verdict trainAndCheck(HeldHost host, Payroll.Wage wage) {
            long started = Workflow.currentTimeMillis();
            Reply<Commitment> reply = tasks.train(host, assignment);
            if (reply instanceof Reply.Answer<Commitment> answer) {
                try {
                    return new Verdict.Unverified(
                            checks.check(new Submission(host, assignment, start, answer.value(), wage, started)));
                } catch (Rejection rejection) {
                    return rejection.verdict();
                }
            }
            Reply.Lost<?> task = (Reply.Lost<?>) reply;
            if (task.loss().claimsFault()) {
                return new Verdict.FaultClaimed(site, task.loss());
            }
            tasks.lost(host, work(), task);
            return new Verdict.Rejected();
        }

        /** A site that was once waited for in vain holds up no further round until it has delivered again. */
        private void awaitReturn() {
            long since = Workflow.currentTimeMillis();
            long left = terms.job().timeouts().siteMillis() - waitedMillis;
            if (!conduct.isAbsent(site)) {
                if (left > 0 && Workflow.await(Duration.ofMillis(left), () -> held.holds(site))) {
                    waitedMillis += Workflow.currentTimeMillis() - since;
                    return;
                }
                if (Stubs.owner(site.value()).hadOutage(since)) {
                    waitedMillis = 0;
                    return;
                }
                conduct.markAbsent(site);
            }
            stopped = true;
            leftOut = site + " has stopped";
        }
    }
}
