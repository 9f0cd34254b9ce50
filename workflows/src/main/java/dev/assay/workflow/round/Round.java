package dev.assay.workflow.round;

import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Owner;
import dev.assay.workflow.owner.OwnerActivities;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One round, from its start weights to the next. */
final class Round {
    private final Terms terms;
    private final Journal journal;
    private final HostPool pool;
    private final Progress progress;
    private final int number;
    private final Tasks tasks;
    private final Replays replays;
    private final Verification verification;
    private final List<ShardTraining> shards = new ArrayList<>();

    Round(Terms terms, Journal journal, HostPool pool, Progress progress) {
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.progress = progress;
        this.number = progress.round() + 1;
        this.tasks = new Tasks(terms, journal, pool);
        Referee referee = new Referee(terms, pool, tasks);
        this.replays = new Replays(terms, pool, tasks, referee);
        this.verification = new Verification(terms, journal, pool, tasks, replays);
        for (int shard : terms.shards()) {
            Assignment assignment = terms.whole(number, shard, progress.weights());
            shards.add(new ShardTraining(assignment, progress.weights(), pool, tasks, referee, verification));
        }
    }

    List<JobStatus.Shard> status() {
        return shards.stream().map(ShardTraining::status).toList();
    }

    Progress run() {
        long started = Workflow.currentTimeMillis();
        pool.spread(shards.size());
        while (true) {
            Parallel.forEach(shards, ShardTraining::trainUntilVerified);
            if (!allStand()) {
                continue;
            }
            Aggregation.Merged merged = aggregate();
            if (merged != null && passesScreens(merged)) {
                return progress.next(merged.weights(), report(merged, started), workOnHostsWord());
            }
        }
    }

    /** Whether every shard has a result, after setting aside those of hosts that were convicted in the meantime. */
    private boolean allStand() {
        for (ShardTraining shard : shards) {
            if (shard.isAccepted()
                    && journal.isConvicted(
                            shard.accepted().submission().trainer().name())) {
                shard.settle(new Verdict.Rejected());
            }
        }
        return shards.stream().allMatch(ShardTraining::isAccepted);
    }

    private Aggregation.@Nullable Merged aggregate() {
        Plan plan = terms.plan();
        List<OwnerActivities.Contribution> updates = shards.stream()
                .map(shard -> shard.accepted().submission().commitment())
                .map(result -> new OwnerActivities.Contribution(
                        result.task(),
                        result.upload(),
                        plan.shardRows().get(result.task().shard())))
                .toList();
        Aggregation aggregation =
                Owner.at("round " + number).aggregate(plan.dataset(), plan.recipe(), progress.weights(), updates);
        for (int missing : aggregation.missingShards()) {
            ShardTraining shard = shards.get(missing);
            shard.settle(verification.lose(shard.accepted().submission(), "its upload is gone from the store"));
        }
        Aggregation.Merged merged = aggregation.model();
        String fault = merged != null && !Double.isFinite(merged.loss()) ? Verification.DIVERGED : aggregation.fault();
        if (fault == null) {
            return merged;
        }
        // It is the job's own fault only if every update is true.
        Parallel.forEach(shards, this::prove);
        if (allStand()) {
            throw FailureType.JOB_FAULT.failure("round " + number + ": " + fault);
        }
        return null;
    }

    private boolean passesScreens(Aggregation.Merged merged) {
        if (terms.job().verify().mode() != Verify.Mode.NONE) {
            Parallel.forEach(
                    terms.shards(),
                    shard -> Screens.update(shard, merged.updates(), merged.startLoss())
                            .ifPresent(shards.get(shard)::replayInFull));
        }
        return allStand();
    }

    private void prove(ShardTraining shard) {
        Verdict.Accepted result = shard.accepted();
        replays.prove(result.submission(), result.draw())
                .ifPresentOrElse(shard::settle, () -> shard.replayInFull("the aggregate has no finite loss"));
    }

    private RoundStatus report(Aggregation.Merged merged, long started) {
        List<Verdict.Accepted> results =
                shards.stream().map(ShardTraining::accepted).toList();
        return new RoundStatus(
                number,
                merged.weights().sha256(),
                merged.accuracy(),
                merged.loss(),
                (Workflow.currentTimeMillis() - started) / 1_000.0,
                results.stream()
                        .mapToLong(result ->
                                result.submission().commitment().upload().blob().size())
                        .sum(),
                tasks.traffic().values().stream()
                        .mapToLong(moved -> moved.sent() + moved.received())
                        .sum(),
                tasks.traffic(),
                results.stream().map(Verdict.Accepted::coverage).reduce(Coverage.NOTHING, Coverage::plus));
    }

    private List<RoundRecord.Work> workOnHostsWord() {
        return shards.stream()
                .map(ShardTraining::accepted)
                .filter(result -> !result.proved())
                .map(result -> new RoundRecord.Work(
                        result.submission().work().shard(),
                        result.submission().trainer().name(),
                        result.verifiers(),
                        result.submission().commitment().end().weights()))
                .toList();
    }
}
