package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterables;
import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.Errands;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostCalls;
import dev.assay.orchestration.pool.HostConduct;
import dev.assay.orchestration.pool.Reply;
import dev.assay.orchestration.pool.Stragglers;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.pool.Deadlines;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gives a round's tasks to hosts: a grant, a deadline, and a check that the answer is signed and is for that task. */
final class Tasks {

    // A slow disk and processor against a slow link.
    private static final double SKETCHED_FOR_EACH_MOVED = 20;

    private final Terms terms;
    private final Journal journal;
    private final Hiring hiring;
    private final OwnerCalls owner;
    private final Backing backing;
    private final HeldHosts held;
    private final HostConduct conduct;
    private final Errands errands;
    private final HostCalls calls;
    private final Deadlines deadlines;
    private final RoundTraffic traffic = new RoundTraffic();

    private final SpentBlobs spent = new SpentBlobs();
    private int oldestOpenRound;

    Tasks(
            Terms terms,
            Journal journal,
            Payroll payroll,
            Backing backing,
            HeldHosts held,
            HostConduct conduct,
            Errands errands,
            OwnerCalls owner) {
        this.errands = errands;
        this.terms = terms;
        this.journal = journal;
        this.hiring = new Hiring(terms, payroll, backing, held);
        this.owner = owner;
        this.backing = backing;
        this.held = held;
        this.conduct = conduct;
        this.calls = new HostCalls(terms.job().timeouts());
        this.deadlines = new Deadlines(
                terms.plan(),
                Math.max(terms.secondsPerStep(), ownPace() / 10),
                terms.job().timeouts());
    }

    /** Trains on a host that the caller has taken, and frees it. */
    Reply<Commitment> train(HeldHost host, Assignment assignment) {
        TaskId id = newTask(assignment.work());
        return withGrant(host, id, assignment, (stub, granted) -> {
            HostActivities.Trained trained = stub.train(new HostActivities.TrainTask(
                    host.lease(),
                    id,
                    assignment.work(),
                    oldestOpenRound,
                    granted.grant(),
                    terms.plan().owner()));
            requireTask(id, trained.commitment().task());
            trained.commitment().verify(host.identity().keys());
            countFetch(id, host, trained.fetchedBytes(), granted);
            return trained.commitment();
        });
    }

    /** Replays on a host that the caller has taken, and frees it. */
    Reply<Replay> replay(HeldHost host, Assignment assignment) {
        ShardRound work = assignment.work();
        TaskId id = newTask(work);
        double computing = 1_000 * (terms.refereeStandsIn() ? terms.secondsPerStep() : ownPace()) * assignment.steps();
        double fetching = deadlines.millisToMove(assignment.stretches().size())
                + deadlines.millisToFetch(work.shard(), (double) assignment.steps() / work.steps());
        var size = size(assignment.steps(), computing, 2 * computing + fetching);
        return errands.time(
                Errands.Kind.REPLAY,
                host.name(),
                size,
                () -> withGrant(host, id, assignment, (stub, granted) -> {
                    HostActivities.Replayed replayed = stub.replay(new HostActivities.ReplayTask(
                            host.lease(),
                            id,
                            work,
                            assignment.ranges(),
                            granted.grant(),
                            assignment.sketchSeed(),
                            null,
                            null));
                    Replay replay = replayed.replay();
                    requireTask(id, replay.task());
                    replay.verify(host.identity().keys());
                    // An older host ignores the seed, and is no cheat for that.
                    Preconditions.checkArgument(assignment.sketchSeed() == null
                            || replay.boundaries().stream().allMatch(end -> end.sketches() != null));
                    countFetch(id, host, replayed.fetchedBytes(), granted);
                    return replay;
                }));
    }

    /** Has a host that the caller has taken run one stretch and hand over the checkpoint at its end, and frees it. */
    Reply<Sealed> reach(HeldHost host, Assignment stretch) {
        ShardRound work = stretch.work();
        TaskId id = newTask(work);
        List<Integer> end = List.of(stretch.ranges().get(0).to());
        return withGrant(host, id, stretch, 2, terms.rows(work, stretch.ranges()), (stub, granted) -> {
            var task = new HostActivities.ReplayTask(
                    host.lease(),
                    id,
                    work,
                    stretch.ranges(),
                    granted.grant(),
                    null,
                    end,
                    terms.plan().owner());
            HostActivities.Replayed replayed = stub.replay(task);
            requireTask(id, replayed.replay().task());
            replayed.replay().verify(host.identity().keys());
            Sealed checkpoint = Iterables.getOnlyElement(requireNonNull(replayed.checkpoints()));
            countFetch(id, host, replayed.fetchedBytes(), granted);
            return checkpoint;
        });
    }

    /** Has a site that the caller has taken score the assignment's weights, and frees it. */
    Reply<HostActivities.Scored> score(HeldHost site, Assignment assignment, boolean test) {
        TaskId id = newTask(assignment.work());
        return withGrant(site, id, assignment, assignment.stretches().size() - 1, 0, (stub, granted) -> {
            HostActivities.Scored scored = stub.score(
                    new HostActivities.ScoreTask(site.lease(), id, terms.plan().recipe(), test, granted.grant()));
            countFetch(id, site, scored.fetchedBytes(), granted);
            return scored;
        });
    }

    /** Opening only reads a disk, so it need not wait until the trainer is free. */
    Reply<List<Sealed>> open(Submission submission, List<Integer> boundaries) {
        HeldHost host = submission.trainer();
        ShardRound work = submission.work();
        var task = new HostActivities.OpenTask(
                host.lease(),
                submission.commitment().task(),
                boundaries,
                terms.plan().owner());
        var size = size(boundaries.size(), 0, deadlines.millisToMove(boundaries.size()));
        return errands.time(
                Errands.Kind.OPENING,
                host.name(),
                size,
                () -> call(
                        host,
                        work,
                        0,
                        boundaries.size(),
                        stub -> stub.open(task).checkpoints()));
    }

    /** Has a trainer sketch its checkpoints, and open those at these boundaries. */
    Reply<HostActivities.Sketched> sketch(Submission submission, Sha256 seed, List<Integer> boundaries) {
        HeldHost host = submission.trainer();
        ShardRound work = submission.work();
        TaskId id = submission.commitment().task();
        var task = new HostActivities.SketchTask(
                host.lease(),
                id,
                work.withoutDefinition(),
                seed,
                boundaries,
                Sketches.largestTable(work.segments()),
                terms.plan().owner());
        double checkpoints = boundaries.size() + work.segments() / SKETCHED_FOR_EACH_MOVED;
        var size = size(work.segments(), 0, deadlines.millisToMove(checkpoints));
        return errands.time(
                Errands.Kind.SKETCH,
                host.name(),
                size,
                () -> call(host, work, 0, checkpoints, stub -> {
                    HostActivities.Sketched sketched = stub.sketch(task);
                    requireTask(id, sketched.sketches().task());
                    Preconditions.checkArgument(sketched.sketches().seed().equals(seed)
                            && sketched.checkpoints().size() == boundaries.size());
                    sketched.sketches().verify(host.identity().keys());
                    return sketched;
                }));
    }

    Hiring hiring() {
        return hiring;
    }

    /** Lets go of a host that lost a task. */
    void lost(HeldHost host, ShardRound work, Reply.Lost<?> task) {
        if (task.loss().cause() == TaskLoss.Cause.ERROR && !held.holds(host)) {
            // The release for an earlier loss has stopped this task too.
            return;
        }
        conduct.lost(host.name(), host.lease(), TaskPlace.of(work), task);
    }

    /** Lets go of the trainer of a result that cannot be used, without blaming it. */
    void lost(Submission submission, TaskLoss.Cause cause) {
        lost(
                submission.trainer(),
                submission.work(),
                new Reply.Lost<>(TaskLoss.of(cause), submission.startedEpochMillis()));
    }

    OwnerCalls owner() {
        return owner;
    }

    TaskId newTask(ShardRound work) {
        return new TaskId(terms.key(), work.round(), work.shard(), journal.nextAttempt());
    }

    void keepCheckpointsFrom(int round) {
        oldestOpenRound = round;
    }

    SpentBlobs spent() {
        return spent;
    }

    RoundTraffic traffic() {
        return traffic;
    }

    private <T> Reply<T> withGrant(
            HeldHost host,
            TaskId id,
            Assignment assignment,
            BiFunction<HostActivities, OwnerActivities.Granted, T> task) {
        long rows = terms.rows(assignment.work(), assignment.ranges());
        return withGrant(host, id, assignment, assignment.stretches().size() - 1, rows, task);
    }

    private <T> Reply<T> withGrant(
            HeldHost host,
            TaskId id,
            Assignment assignment,
            int checkpoints,
            long pricedRows,
            BiFunction<HostActivities, OwnerActivities.Granted, T> task) {
        ShardRound work = assignment.work();
        try {
            backing.handOver(host.name(), pricedRows);
            OwnerActivities.Granted granted = owner.ask(
                    work.place() + ", " + host.name(),
                    0,
                    activities -> activities.grant(host.identity().keys(), assignment));
            spent.add(work, granted.grant());
            try {
                return call(host, work, assignment.steps(), checkpoints, stub -> task.apply(stub, granted));
            } catch (CanceledFailure e) {
                held.callOff(host, id);
                throw e;
            }
        } finally {
            held.free(host.name());
        }
    }

    private <T> Reply<T> call(
            HeldHost host, ShardRound work, int steps, double checkpoints, Function<HostActivities, T> task) {
        // The groups of a large job share one gateway, which serves its hosts in turn.
        Duration queueing = Stragglers.TO_SERVE_A_HOST.multipliedBy(
                terms.job().trainsInGroups() ? terms.job().shards() : 0);
        int patience = conduct.of(host.name()).patience();
        long started = Workflow.currentTimeMillis();
        Reply<T> reply = calls.call(
                host.name(),
                work.place(),
                deadlines.task(host, work.shard(), steps, checkpoints, patience).plus(queueing),
                task);
        long took = Workflow.currentTimeMillis() - started;
        if (patience > 1
                && reply instanceof Reply.Answer<T>
                && took
                        > deadlines
                                .task(host, work.shard(), steps, checkpoints, 1)
                                .plus(queueing)
                                .toMillis()) {
            conduct.dawdled(host.name(), took);
        }
        return reply;
    }

    /** With no referee to stand in, a late host's seat goes to another host, so no host's word or speed may make it late. */
    private Errands.Size size(int units, double leastMillis, double guessMillis) {
        return new Errands.Size(units, terms.refereeStandsIn() ? leastMillis : guessMillis, guessMillis);
    }

    private double ownPace() {
        return terms.plan().calibration().secondsPerStep();
    }

    private void countFetch(TaskId id, HeldHost host, long claimed, OwnerActivities.Granted granted) {
        traffic.add(id.round(), host.name(), new Traffic(0, Math.max(0, Math.min(claimed, granted.bytes()))));
    }

    private static void requireTask(TaskId expected, TaskId answered) {
        if (!expected.equals(answered)) {
            throw new IllegalArgumentException("the answer is for another task");
        }
    }
}
