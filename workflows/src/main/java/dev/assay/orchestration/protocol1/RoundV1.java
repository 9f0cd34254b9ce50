package dev.assay.orchestration.protocol1;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Merging;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Screens;
import io.temporal.workflow.Workflow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One round, from its start weights to the next. */
final class RoundV1 {
    private final PartsV1 parts;
    private final Terms terms;
    private final ShardsV1 shards;
    private final ProgressV1 progress;
    private final int number;

    RoundV1(PartsV1 parts, ShardsV1 shards, ProgressV1 progress) {
        this.parts = parts;
        this.terms = parts.terms();
        this.shards = shards;
        this.progress = progress;
        this.number = progress.round() + 1;
    }

    ProgressV1 run() {
        long started = Workflow.currentTimeMillis();
        if (!terms.job().isResident()) {
            parts.pool().spread(terms.job().shards(), terms.steps(0));
        }
        while (true) {
            List<ShardV1> results = shards.gather(progress);
            Aggregation.Merged merged = allStand(results) ? aggregate(results) : null;
            if (merged != null && passesScreens(results, merged)) {
                ProgressV1 next =
                        progress.next(merged.weights(), report(results, merged, started), workOnHostsWord(results));
                shards.close(number, results);
                return next;
            }
        }
    }

    /** Whether every result is still accepted, after setting aside those of hosts that were convicted in the meantime. */
    private boolean allStand(List<ShardV1> results) {
        for (ShardV1 shard : results) {
            if (shard.isAccepted() && parts.journal().isConvicted(shard.trainer())) {
                shard.settle(new VerdictV1.Rejected());
            }
        }
        return results.stream().allMatch(ShardV1::isAccepted);
    }

    private Aggregation.@Nullable Merged aggregate(List<ShardV1> results) {
        Plan plan = terms.plan();
        List<Contribution> updates = results.stream().map(this::contribution).toList();
        Aggregation aggregation = Stubs.owner("round " + number)
                .aggregate(
                        plan.dataset(),
                        plan.recipe(),
                        progress.weights(),
                        updates,
                        new Merging(terms.job().aggregate(), plan.model().buffers(), terms.screensUpdates()));
        for (ShardV1 shard : results) {
            if (aggregation.missingShards().contains(shard.work().shard())) {
                shard.settle(
                        parts.verification().lose(shard.accepted().submission(), "its upload is gone from the store"));
            }
        }
        Aggregation.Merged merged = aggregation.model();
        String fault = merged != null && merged.loss() != null && !Double.isFinite(merged.loss())
                ? VerificationV1.DIVERGED
                : aggregation.fault();
        if (fault == null) {
            return merged;
        }
        // It is the job's own fault only if every update is true.
        Parallel.forEach(results, this::prove);
        if (allStand(results)) {
            throw FailureType.JOB_FAULT.failure("round " + number + ": " + fault);
        }
        return null;
    }

    private Contribution contribution(ShardV1 shard) {
        Commitment result = shard.accepted().submission().commitment();
        return new Contribution(
                result.task(),
                result.upload(),
                terms.plan().shardRows().get(shard.work().shard()),
                shard.staleIn(number));
    }

    private boolean passesScreens(List<ShardV1> results, Aggregation.Merged merged) {
        Map<ShardV1, String> outliers = new LinkedHashMap<>();
        for (int index = 0; index < merged.updates().size(); index++) {
            ShardV1 shard = results.get(index);
            Screens.update(index, merged.updates(), merged.startLoss())
                    .ifPresent(why -> outliers.put(shard, why.words()));
        }
        Parallel.forEach(outliers.entrySet(), outlier -> outlier.getKey().replayInFull(outlier.getValue()));
        return allStand(results);
    }

    private void prove(ShardV1 shard) {
        VerdictV1.Accepted result = shard.accepted();
        parts.replays()
                .prove(result.submission(), result.draw())
                .ifPresentOrElse(shard::settle, () -> shard.replayInFull("the aggregate has no finite loss"));
    }

    private RoundStatus report(List<ShardV1> results, Aggregation.Merged merged, long started) {
        SiteScoresV1 sites = new SiteScoresV1(parts);
        SiteScoresV1.Pooled reported = terms.job().isResident()
                ? sites.validate(
                        number,
                        merged.weights(),
                        results.stream().map(shard -> shard.work().shard()).toList(),
                        Workflow.currentTimeMillis() - started)
                : null;
        Map<HostName, Traffic> traffic = parts.tasks().takeTraffic();
        return new RoundStatus(
                number,
                merged.weights().sha256(),
                reported == null ? merged.accuracy() : reported.accuracy(),
                reported == null ? requireNonNull(merged.loss()) : reported.loss(),
                (Workflow.currentTimeMillis() - started) / 1_000.0,
                results.stream()
                        .mapToLong(shard -> terms.rows(shard.work(), shard.assignment.ranges()))
                        .sum(),
                results.stream()
                        .mapToLong(shard -> contribution(shard).upload().blob().size())
                        .sum(),
                traffic.values().stream()
                        .mapToLong(moved -> moved.sent() + moved.received())
                        .sum(),
                traffic,
                results.stream().map(shard -> shard.accepted().coverage()).reduce(Coverage.NOTHING, Coverage::plus),
                terms.isReproducible()
                        ? null
                        : results.stream()
                                .map(shard -> new RoundStatus.Included(
                                        shard.work().shard(),
                                        shard.trainer(),
                                        number - shard.work().round()))
                                .toList(),
                reported == null ? null : sites.describe(reported));
    }

    /** What a review would replay. A site's work is left out: there is nothing to replay it on, and nobody to redo it. */
    private List<RoundRecord.Work> workOnHostsWord(List<ShardV1> results) {
        return results.stream()
                .filter(shard -> !shard.accepted().proved() && !terms.job().isResident())
                .map(shard -> new RoundRecord.Work(
                        shard.work().shard(),
                        shard.trainer(),
                        shard.accepted().verifiers(),
                        shard.accepted().submission().commitment().end().weights(),
                        shard.staleIn(number)))
                .toList();
    }
}
