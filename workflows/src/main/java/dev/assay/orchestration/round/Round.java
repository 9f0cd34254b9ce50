package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.RoundRecord;
import dev.assay.workflow.pool.Paces;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.verification.Suspicion;
import io.temporal.workflow.Workflow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One round, from its start weights to the next: gather the shards' results, aggregate them, and screen them. */
final class Round {
    private final Terms terms;
    private final Journal journal;
    private final ShardSource source;
    private final Shards shards;
    private final Lookahead lookahead;
    private final Tasks tasks;
    private final Verification verification;
    private final Convictions convictions;

    Round(
            Terms terms,
            Journal journal,
            ShardSource source,
            Shards shards,
            Lookahead lookahead,
            Tasks tasks,
            Verification verification,
            Convictions convictions) {
        this.convictions = convictions;
        this.terms = terms;
        this.journal = journal;
        this.source = source;
        this.shards = shards;
        this.lookahead = lookahead;
        this.tasks = tasks;
        this.verification = verification;
    }

    /** The condition says whether the next round may start before this one has ended. */
    Progress run(Progress progress, BooleanSupplier mayRunAhead) {
        int round = progress.round() + 1;
        long started = Workflow.currentTimeMillis();
        shards.begin();
        while (true) {
            List<Shard> results = lookahead.gather(progress, mayRunAhead);
            Aggregation.Merged merged = allStand(results) ? aggregate(progress, results) : null;
            if (merged != null && passesScreens(results, merged)) {
                Progress next = progress.next(
                        merged.weights(), report(round, results, merged, started), workOnHostsWord(round, results));
                shards.close(round, results);
                return next;
            }
            lookahead.undo();
        }
    }

    /** Whether every result is still accepted, after setting aside those of hosts that were convicted in the meantime. */
    private boolean allStand(List<Shard> results) {
        for (Shard shard : results) {
            if (shard.isAccepted() && journal.isConvicted(shard.trainer())) {
                shard.settle(new Verdict.Rejected());
            }
        }
        return results.stream().allMatch(Shard::isAccepted);
    }

    private Aggregation.@Nullable Merged aggregate(Progress progress, List<Shard> results) {
        Aggregation aggregation = lookahead.aggregate(progress, results);
        for (Shard shard : results) {
            if (aggregation.missingShards().contains(shard.work().shard())) {
                tasks.lost(shard.submission(), TaskLoss.Cause.UPLOAD_GONE);
                shard.settle(new Verdict.Rejected());
            }
        }
        Aggregation.Merged merged = aggregation.model();
        String fault = merged != null && merged.loss() != null && !Double.isFinite(merged.loss())
                ? TaskLoss.DIVERGED.words()
                : aggregation.fault();
        if (fault == null) {
            return merged;
        }
        // It is the job's own fault only if every update is true.
        if (terms.narrowsDisputes()) {
            Parallel.forEach(
                    results.stream().filter(Shard::restsOnHosts).toList(),
                    shard -> verification.refute(shard.accepted().result()).ifPresent(shard::settle));
            if (!allStand(results)) {
                return null;
            }
        }
        Parallel.forEach(results.stream().filter(Shard::restsOnHosts).toList(), this::prove);
        if (allStand(results)) {
            throw FailureType.JOB_FAULT.failure("round " + (progress.round() + 1) + ": " + fault);
        }
        return null;
    }

    private boolean passesScreens(List<Shard> results, Aggregation.Merged merged) {
        Map<Shard, Suspicion> outliers = new LinkedHashMap<>();
        for (int index = 0; index < merged.updates().size(); index++) {
            Shard shard = results.get(index);
            Screens.update(index, merged.updates(), merged.startLoss()).ifPresent(why -> outliers.put(shard, why));
        }
        Parallel.forEach(outliers.entrySet(), outlier -> replayInFull(outlier.getKey(), outlier.getValue()));
        return allStand(results);
    }

    private void prove(Shard shard) {
        verification
                .prove(shard.accepted().result())
                .ifPresentOrElse(
                        verdict -> reconsider(shard, verdict), () -> replayInFull(shard, Suspicion.NO_FINITE_LOSS));
    }

    /** Replays all of an accepted result, unless the referee has or a screen had it done. It may then no longer be accepted. */
    private void replayInFull(Shard shard, Suspicion why) {
        Verdict.Accepted accepted = shard.accepted();
        if (shard.restsOnHosts() && shard.screened.add(accepted.result())) {
            shard.enter(JobStatus.Stage.VERIFYING, shard.trainer());
            reconsider(shard, verification.replayInFull(accepted, why, shard.barred));
        }
    }

    /** Takes a second verdict on an accepted result. Verifiers of a mere sample may have missed the lie in good faith. */
    private void reconsider(Shard shard, Verdict verdict) {
        Verdict.Accepted first = shard.accepted();
        // A trainer can lose a narrowed dispute on purpose, over a result that is true.
        if (verdict instanceof Verdict.Rejected
                && !terms.narrowsDisputes()
                && first instanceof Verdict.Verified
                && first.coverage().equals(Coverage.FULL)) {
            convictions.convictVouchers(
                    first.verifiers(), shard.work().round(), shard.work().shard());
        }
        shard.settle(verdict);
    }

    private RoundStatus report(int round, List<Shard> results, Aggregation.Merged merged, long started) {
        ShardSource.Score score = source.score(round, merged, results, Workflow.currentTimeMillis() - started);
        RoundTraffic.Moved moved = tasks.traffic().take(round);
        List<RoundStatus.Included> included = results.stream()
                .map(shard -> new RoundStatus.Included(
                        shard.work().shard(),
                        shard.trainer(),
                        round - shard.work().round()))
                .toList();
        return new RoundStatus(
                round,
                merged.weights().sha256(),
                score.accuracy(),
                score.loss(),
                (Workflow.currentTimeMillis() - started) / 1_000.0,
                sum(results, shard -> terms.rows(shard.work(), shard.assignment.ranges())),
                sum(
                        results,
                        shard -> shard.submission().commitment().upload().blob().size()),
                moved.totalBytes(),
                moved.ownerBytes(),
                moved.byHost(),
                results.stream().map(shard -> shard.accepted().coverage()).reduce(Coverage.NOTHING, Coverage::plus),
                terms.isReproducible() ? null : included,
                score.sites(),
                hiddenChange(results),
                score.trainingLoss(),
                merged.monitored());
    }

    /** Against the lower median of the updates, which a minority of large false ones cannot raise. */
    private static @Nullable Double hiddenChange(List<Shard> results) {
        double largest = results.stream()
                .mapToDouble(shard -> shard.accepted().hiddenMovement().orElse(Double.NaN))
                .max()
                .orElseThrow();
        double update = Paces.median(results.stream()
                        .mapToDouble(shard -> shard.accepted().result().updateNorm()))
                .orElseThrow();
        double share = largest == 0 ? 0 : Math.ceil(1_000 * largest / update) / 1_000;
        return Double.isFinite(share) ? share : null;
    }

    /** What a review would replay. */
    private static List<RoundRecord.Work> workOnHostsWord(int round, List<Shard> results) {
        return results.stream()
                .filter(Shard::restsOnHosts)
                .map(shard -> new RoundRecord.Work(
                        shard.work().shard(),
                        shard.trainer(),
                        shard.accepted().verifiers(),
                        shard.submission().commitment().end().weights(),
                        shard.staleIn(round),
                        shard.accepted().coverage().equals(Coverage.FULL),
                        shard.submission().ending().state()))
                .toList();
    }

    private static <T> long sum(Collection<T> items, ToLongFunction<T> figure) {
        return items.stream().mapToLong(figure).sum();
    }
}
