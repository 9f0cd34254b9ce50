package dev.assay.orchestration.round;

import com.google.common.collect.Maps;
import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shard-rounds under way, and the rule by which a round closes. Under {@code async} they outlive their round. */
final class Shards {
    private static final int MOST_REASONS = 5;

    private final Terms terms;
    private final ShardSource source;
    private final Payroll payroll;
    private final Tasks tasks;
    private final Sync sync;
    private final SortedMap<Integer, Running> underWay = new TreeMap<>();

    /** Those of the next round, from weights that have yet to stand. */
    private final SortedMap<Integer, Running> ahead = new TreeMap<>();

    private final List<Running> undone = new ArrayList<>();

    private record Running(Shard shard, Branch<Boolean> training) {
        static Running start(Shard shard) {
            // It waits for a host only once it has looked for one, and a job that waits may be broken off.
            shard.enterUnlessAccepted(JobStatus.Stage.TRAINING);
            return new Running(shard, Branch.start(() -> {
                shard.enterUnlessAccepted(JobStatus.Stage.WAITING);
                shard.train();
                return true;
            }));
        }

        boolean isReady() {
            return training.isDone() && shard.isAccepted();
        }
    }

    Shards(Terms terms, ShardSource source, Payroll payroll, Tasks tasks) {
        this.terms = terms;
        this.source = source;
        this.payroll = payroll;
        this.tasks = tasks;
        this.sync = source.sync();
    }

    List<JobStatus.Shard> status() {
        SortedMap<Integer, Running> shown = new TreeMap<>(underWay.isEmpty() ? ahead : underWay);
        shown.putAll(Maps.filterValues(ahead, running -> running.shard.status().stage() == JobStatus.Stage.TRAINING));
        return shown.isEmpty()
                ? source.beforeLineUp()
                : shown.values().stream().map(running -> running.shard.status()).toList();
    }

    List<Shard> underWay() {
        return underWay.values().stream().map(Running::shard).toList();
    }

    /** Starts the round after this progress, up to the verification of its results. */
    void beginAhead(Progress unverified) {
        source.deal();
        for (int index : source.lineUp(unverified)) {
            Shard shard = source.shard(unverified, index);
            shard.isAhead = true;
            ahead.put(index, Running.start(shard));
        }
    }

    boolean hasBegunAhead() {
        return !ahead.isEmpty();
    }

    /** None of those has been drawn for, so no cheat escapes by this. A result that is in is still paid, if the job can spare that. */
    void undoAhead() {
        for (Running running : List.copyOf(ahead.values())) {
            if (terms.job().isPriced()
                    && running.shard.candidate() != null
                    && running.shard.wages.stream().allMatch(Payroll.Wage::keepIfSpare)) {
                running.shard.isUndone = true;
                running.shard.isAhead = false;
                undone.add(running);
                ahead.remove(running.shard.work().shard());
            }
        }
        drop(ahead, shard -> true);
    }

    /** Takes up the round that was begun ahead, or else deals a new one. */
    void begin() {
        if (ahead.isEmpty()) {
            source.deal();
        }
        ahead.values().forEach(running -> running.shard.isAhead = false);
        underWay.putAll(ahead);
        ahead.clear();
    }

    /** Sets every shard to work that has no result, and returns those that make up the round, in their order. */
    List<Shard> gather(Progress progress) {
        int round = progress.round() + 1;

        long began = Workflow.currentTimeMillis();
        for (int index : source.lineUp(progress)) {
            Running running = underWay.get(index);
            if (running == null) {
                underWay.put(index, Running.start(source.shard(progress, index)));
            } else if (running.training.isDone()
                    && !running.training.hasFailed()
                    && !running.shard.isAccepted()
                    && running.shard.leftOut().isEmpty()) {
                underWay.put(index, Running.start(running.shard));
            }
        }
        tasks.keepCheckpointsFrom(underWay.values().stream()
                .mapToInt(running -> running.shard.work().round())
                .min()
                .orElse(round));
        Workflow.await(() -> isOver() || (sync.type() != Sync.Type.ALL && ready().count() >= sync.enough()));
        if (sync.type() == Sync.Type.QUORUM) {
            awaitTheRest(Workflow.currentTimeMillis() - began);
            awaitVerdicts(shard -> true);
        }
        underWay.values().stream()
                .map(Running::training)
                .filter(Branch::hasFailed)
                .forEach(Branch::get);
        List<Shard> results = ready().map(Running::shard).toList();
        if (!isEnough(results.size())) {
            if (underWay.values().stream().noneMatch(running -> running.shard.isBack())) {
                throw tooFew(round, results.size());
            }
            drop(Shard::isBack);
            return gather(progress);
        }
        if (sync.type() == Sync.Type.QUORUM) {
            drop(shard -> !results.contains(shard));
        }
        return results;
    }

    /** Lets go of the results that a round has used, and of the work that is now too old for the next. */
    void close(int round, List<Shard> used) {
        Set<Shard> merged = new HashSet<>(used);
        Predicate<Shard> done = shard -> merged.contains(shard)
                || shard.leftOut().isPresent()
                || round + 1 - shard.work().round() > sync.maxStaleness();
        awaitUndone();
        awaitVerdicts(done);
        drop(done);
        if (underWay.isEmpty() && ahead.isEmpty()) {
            payroll.closeAll();
        } else {
            payroll.closeRound();
        }
    }

    /** Gives up all that is under way, once the results that are being verified have their verdicts. */
    void callOff() {
        try {
            awaitUndone();
            awaitVerdicts(shard -> true);
        } finally {
            drop(shard -> true);
            tasks.spent().closeAll();
            payroll.closeAll();
        }
    }

    /** Hosts of equal speed never end at quite the same moment, and their work should not be lost for that. */
    private void awaitTheRest(long tookMillis) {
        Supplier<Boolean> hopeless = () -> isOver()
                || underWay.values().stream()
                        .noneMatch(running -> !running.training.isDone() && running.shard.isPromising());
        long grace = terms.job().timeouts().lateMillis();
        if (grace > 0) {
            Workflow.await(Duration.ofMillis(Math.max(grace, tookMillis / 4)), hopeless);
        }
    }

    /** A result is never given up in mid-verification, or a cheat could sit out a bad draw in silence. */
    private void awaitVerdicts(Predicate<Shard> among) {
        Workflow.await(() -> underWay.values().stream()
                .noneMatch(running -> among.test(running.shard)
                        && !running.training.isDone()
                        && running.shard.status().stage() == JobStatus.Stage.VERIFYING));
    }

    private void awaitUndone() {
        try {
            Workflow.await(() -> undone.stream().allMatch(running -> running.training.isDone()));
        } finally {
            for (Running running : undone) {
                running.training.cancel();
                running.shard.abandon();
            }
            undone.clear();
        }
    }

    private boolean isOver() {
        boolean allDone = true;
        for (Running running : underWay.values()) {
            if (running.training.hasFailed()) {
                return true;
            }
            allDone &= running.training.isDone();
        }
        return allDone;
    }

    private Stream<Running> ready() {
        return underWay.values().stream().filter(Running::isReady);
    }

    private boolean isEnough(int results) {
        return results >= (sync.type() == Sync.Type.QUORUM ? sync.enough() : 1);
    }

    private RuntimeException tooFew(int round, int results) {
        String reasons = underWay.values().stream()
                .flatMap(running -> running.shard.leftOut().stream())
                .limit(MOST_REASONS)
                .collect(Collectors.joining("; "));
        return FailureType.JOB_FAULT.failure("round " + round + ": "
                + (results == 0
                        ? "all sites have stopped or failed"
                        : "only " + results + " of the sites are left, and the quorum is " + sync.enough())
                + " (" + reasons + ")");
    }

    private void drop(Predicate<Shard> unwanted) {
        drop(underWay, unwanted);
    }

    private void drop(Map<Integer, Running> among, Predicate<Shard> unwanted) {
        for (Running running : among.values().stream()
                .filter(known -> unwanted.test(known.shard))
                .toList()) {
            running.training.cancel();
            running.shard.abandon();
            tasks.spent().close(running.shard.work());
            among.remove(running.shard.work().shard());
        }
    }
}
