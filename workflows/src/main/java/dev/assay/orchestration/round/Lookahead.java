package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Merging;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Screens;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes verification off a round's path. Once every shard has a result it aggregates them, and starts the next round
 * from that. If a result then falls, so does all that was begun from it.
 */
final class Lookahead {
    private final Terms terms;
    private final Payroll payroll;
    private final Shards shards;
    private final RoundTraffic traffic;
    private @Nullable Draft draft;

    /** The aggregate of results that had yet to be verified. */
    private record Draft(List<CheckedResult> results, Branch<Aggregation> outcome) {}

    Lookahead(Terms terms, Payroll payroll, Shards shards, RoundTraffic traffic) {
        this.terms = terms;
        this.payroll = payroll;
        this.shards = shards;
        this.traffic = traffic;
    }

    /** As {@link Shards#gather}. The condition says whether the job could see another round through. */
    List<Shard> gather(Progress progress, BooleanSupplier mayBegin) {
        if (!terms.job().overlapsRounds()) {
            return shards.gather(progress);
        }
        Branch<Boolean> looking = Branch.start(() -> {
            while (true) {
                draftAndBegin(progress, mayBegin);
            }
        });
        try {
            return shards.gather(progress);
        } finally {
            looking.cancel();
        }
    }

    /** The aggregate of these accepted results, which may have been made already. */
    Aggregation aggregate(Progress progress, List<Shard> results) {
        Draft early = draft;
        if (early != null && early.results.equals(candidates(results))) {
            draft = null;
            return early.outcome.get();
        }
        undo();
        return merging(progress, results).get();
    }

    void undo() {
        shards.undoAhead();
        Draft unwanted = draft;
        draft = null;
        if (unwanted != null) {
            unwanted.outcome.cancel();
        }
    }

    private void draftAndBegin(Progress progress, BooleanSupplier mayBegin) {
        Workflow.await(() -> areAllIn(shards.underWay()));
        List<Shard> results = shards.underWay();
        List<CheckedResult> drafted = candidates(results);
        // The aggregate and the next round outlive this branch.
        Supplier<Aggregation> merging = merging(progress, results);
        Branch<Aggregation> outcome = Parallel.regardless(() -> Branch.start(merging));
        draft = new Draft(drafted, outcome);
        BooleanSupplier fallen = () -> !drafted.equals(candidates(results));
        Workflow.await(() -> outcome.isDone() || fallen.getAsBoolean());
        if (!fallen.getAsBoolean() && !outcome.hasFailed() && mayBegin.getAsBoolean() && payroll.canSpare(0)) {
            next(progress, outcome.get())
                    .ifPresent(next -> Parallel.regardless(() -> {
                        shards.beginAhead(next);
                        return true;
                    }));
        }
        Workflow.await(fallen::getAsBoolean);
        undo();
    }

    /** Empty if the job would end with this round, or a screen will call for more replays. */
    private Optional<Progress> next(Progress progress, Aggregation outcome) {
        Aggregation.Merged merged = outcome.model();
        if (merged == null
                || merged.loss() == null
                || !Double.isFinite(merged.loss())
                || IntStream.range(0, merged.updates().size())
                        .anyMatch(index -> Screens.update(index, merged.updates(), merged.startLoss())
                                .isPresent())) {
            return Optional.empty();
        }
        var figures = new RoundStatus(
                progress.round() + 1,
                merged.weights().sha256(),
                merged.accuracy(),
                merged.loss(),
                0,
                0,
                0,
                0,
                null,
                null,
                Coverage.NOTHING,
                null,
                null,
                null,
                null,
                merged.monitored());
        return Optional.of(progress.next(merged.weights(), figures, List.of()))
                .filter(next -> !next.isFinished(terms.job().training()));
    }

    private Supplier<Aggregation> merging(Progress progress, List<Shard> results) {
        int round = progress.round() + 1;
        Plan plan = terms.plan();
        var merging = new Merging(
                terms.job().aggregate(),
                plan.model().buffers(),
                terms.screensUpdates(),
                terms.job().training().monitor());
        List<Contribution> updates =
                results.stream().map(shard -> contribution(round, shard)).toList();
        return () -> {
            Aggregation outcome = Stubs.owner("round " + round)
                    .aggregate(plan.dataset(), plan.recipe(), progress.weights(), updates, merging);
            traffic.addOwners(outcome.ownerBytes());
            return outcome;
        };
    }

    private Contribution contribution(int round, Shard shard) {
        Commitment result = requireNonNull(shard.candidate()).submission().commitment();
        return new Contribution(
                result.task(),
                result.upload(),
                terms.plan().shardRows().get(shard.work().shard()),
                shard.staleIn(round),
                result.state());
    }

    private static boolean areAllIn(List<Shard> shards) {
        return shards.stream().allMatch(shard -> shard.candidate() != null)
                && !shards.stream().allMatch(Shard::isAccepted);
    }

    private static List<CheckedResult> candidates(List<Shard> shards) {
        return shards.stream().map(Shard::candidate).filter(Objects::nonNull).toList();
    }
}
