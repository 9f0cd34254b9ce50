package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.HistoryBudget;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.pool.Stragglers;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.util.List;

/** Trains and verifies a group's shards as the job itself would. What it cannot finish with its hosts, it leaves. */
public final class ShardGroupWorkflow implements ShardGroup {
    // The job does the paying, so here a row counts as a credit.
    private static final Price BY_THE_ROW = new Price(1e12, 1);

    private boolean calledOff;

    @Override
    public GroupReport run(GroupOrder order) {
        Terms terms = order.terms();
        Journal journal = new Journal(Journal.Saved.EMPTY);
        journal.skipAttempts(order.attempts());
        Payroll payroll = new Payroll(Payroll.Saved.EMPTY, BY_THE_ROW, order::payableRows, Workflow::await);
        payroll.expect(terms.trainingRows(order.round(), order.shards()));
        HostPool pool = HostPool.restore(
                order.hosts(),
                journal,
                Stragglers.among(terms.job().shards(), terms.job().timeouts()));
        RoundWiring wiring = new RoundWiring(terms, journal, payroll, Backing.OWNERS_WORD, pool, /* inAGroup= */ true);
        PackedShards packed = wiring.packed();
        List<Shard> shards = order.shards().stream()
                .map(index -> packed.shard(order.round(), index, order.start()))
                .toList();
        wiring.tasks().keepCheckpointsFrom(order.round());
        pool.watchClocks();
        try {
            Parallel.runUnless(
                    () -> calledOff
                            || payroll.missing() > 0
                            || HistoryBudget.OFFERS.isSpent()
                            || lacksHosts(shards, pool),
                    () -> Parallel.forEach(shards, Shard::train));
        } catch (ActivityFailure | ApplicationFailure | CanceledFailure e) {
            // The job meets the same fault when it trains what is left, and knows what to do about it.
        }
        Parallel.regardless(() -> {
            pool.held().awaitReleases();
            return true;
        });
        shards.forEach(shard -> shard.wages.forEach(trainers -> trainers.settle(false)));
        return new GroupReport(
                shards.stream()
                        .filter(Shard::isAccepted)
                        .map(shard -> GroupResult.of(shard.accepted()))
                        .toList(),
                journal.save(),
                pool.save(),
                payroll.earnedRows(),
                wiring.tasks().traffic().take(order.round()).byHost(),
                wiring.tasks().spent().open());
    }

    @Override
    public void callOff() {
        calledOff = true;
    }

    private static boolean lacksHosts(List<Shard> shards, HostPool pool) {
        return !shards.stream().allMatch(Shard::isAccepted)
                && shards.stream()
                        .allMatch(shard -> shard.isAccepted()
                                || (shard.status().stage() == JobStatus.Stage.WAITING
                                        && pool.chooser().usable(shard.barred).isEmpty()));
    }
}
