package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.Deadlines;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.TaskId;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Gives a round's tasks to hosts: a grant, a deadline, and a check that the answer is signed and is for that task. */
final class TasksV1 {
    // The SDK visits every thread of a workflow after each local activity, but only once for all the server's answers.
    private static final int MOST_SHARDS_FOR_LOCAL_CALLS = 12;
    private static final long LARGEST_LOCAL_BLOB_BYTES = 8 << 20;

    private final Terms terms;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final HostCallsV1 calls;
    private final Deadlines deadlines;
    private final Map<HostName, Traffic> traffic = new TreeMap<>();

    private final LeftoversV1 leftovers = new LeftoversV1();
    private int oldestOpenRound;

    TasksV1(Terms terms, JournalV1 journal, HostPoolV1 pool) {
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.calls = new HostCallsV1(terms.job().timeouts());
        this.deadlines =
                new Deadlines(terms.plan(), terms.secondsPerStep(), terms.job().timeouts());
    }

    /** Trains on a host that the caller has taken from the pool, and frees it. */
    ReplyV1<Commitment> train(HeldHost host, Assignment assignment) {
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
            countFetch(host, trained.fetchedBytes(), granted);
            return trained.commitment();
        });
    }

    /** Replays on a host that the caller has taken from the pool, and frees it. */
    ReplyV1<Replay> replay(HeldHost host, Assignment assignment) {
        TaskId id = newTask(assignment.work());
        return withGrant(host, id, assignment, (stub, granted) -> {
            HostActivities.Replayed replayed = stub.replay(new HostActivities.ReplayTask(
                    host.lease(), id, assignment.work(), assignment.ranges(), granted.grant()));
            requireTask(id, replayed.replay().task());
            replayed.replay().verify(host.identity().keys());
            countFetch(host, replayed.fetchedBytes(), granted);
            return replayed.replay();
        });
    }

    /** Has a site that the caller has taken from the pool score the assignment's weights, and frees it. */
    ReplyV1<HostActivities.Scored> score(HeldHost site, Assignment assignment, boolean test) {
        TaskId id = newTask(assignment.work());
        return withGrant(site, id, assignment, (stub, granted) -> {
            HostActivities.Scored scored = stub.score(
                    new HostActivities.ScoreTask(site.lease(), id, terms.plan().recipe(), test, granted.grant()));
            countFetch(site, scored.fetchedBytes(), granted);
            return scored;
        });
    }

    /** Opening only reads a disk, so it need not wait until the trainer is free. */
    ReplyV1<List<Sealed>> open(SubmissionV1 submission, List<Integer> boundaries) {
        HeldHost host = submission.trainer();
        ShardRound work = submission.work();
        var task = new HostActivities.OpenTask(
                host.lease(),
                submission.commitment().task(),
                boundaries,
                terms.plan().owner());
        return call(host, work, 0, stub -> stub.open(task).checkpoints());
    }

    /** Sets aside the pay for a task on a host that the caller has taken, waiting for a deposit if it has to. */
    Payroll.Wage hire(HeldHost host, Assignment assignment, boolean training) {
        try {
            return pool.payroll().promise(host.name(), terms.rows(assignment.work(), assignment.ranges()), training);
        } catch (CanceledFailure e) {
            pool.free(host.name());
            throw e;
        }
    }

    /** Has the owner make a check or a grant. On small blobs that takes less time than a trip to the server. */
    <T> T askOwner(String summary, long blobBytes, Function<OwnerActivities, T> call) {
        if (terms.job().shards() <= MOST_SHARDS_FOR_LOCAL_CALLS && blobBytes <= LARGEST_LOCAL_BLOB_BYTES) {
            try {
                return call.apply(Stubs.ownerLocally(summary));
            } catch (ActivityFailure e) {
                // The server's retries add nothing to the history, however long the store is down.
                CancellationScope.throwCanceled();
            }
        }
        return call.apply(Stubs.owner(summary));
    }

    TaskId newTask(ShardRound work) {
        return new TaskId(terms.key(), work.round(), work.shard(), journal.nextAttempt());
    }

    void keepCheckpointsFrom(int round) {
        oldestOpenRound = round;
    }

    LeftoversV1 leftovers() {
        return leftovers;
    }

    void countUpload(HeldHost host, Sealed upload) {
        traffic.merge(host.name(), new Traffic(upload.blob().size(), 0), Traffic::plus);
    }

    /** What has moved since the last call. */
    Map<HostName, Traffic> takeTraffic() {
        Map<HostName, Traffic> moved = new TreeMap<>(traffic);
        traffic.clear();
        return moved;
    }

    private <T> ReplyV1<T> withGrant(
            HeldHost host,
            TaskId id,
            Assignment assignment,
            BiFunction<HostActivities, OwnerActivities.Granted, T> task) {
        ShardRound work = assignment.work();
        try {
            OwnerActivities.Granted granted = askOwner(
                    work.place() + ", " + host.name(),
                    0,
                    owner -> owner.grant(host.identity().keys(), assignment));
            leftovers.add(work, granted.grant());
            try {
                return call(host, work, assignment.steps(), stub -> task.apply(stub, granted));
            } catch (CanceledFailure e) {
                pool.callOff(host, id);
                throw e;
            }
        } finally {
            pool.free(host.name());
        }
    }

    private <T> ReplyV1<T> call(HeldHost host, ShardRound work, int steps, Function<HostActivities, T> task) {
        int patience = pool.patience(host.name());
        long started = Workflow.currentTimeMillis();
        ReplyV1<T> reply =
                calls.call(host.name(), work.place(), deadlines.task(host, work.shard(), steps, patience), task);
        long took = Workflow.currentTimeMillis() - started;
        if (patience > 1
                && reply instanceof ReplyV1.Answer<T>
                && took > deadlines.task(host, work.shard(), steps, 1).toMillis()) {
            pool.dawdled(host.name(), took);
        }
        return reply;
    }

    private void countFetch(HeldHost host, long claimed, OwnerActivities.Granted granted) {
        traffic.merge(host.name(), new Traffic(0, Math.max(0, Math.min(claimed, granted.bytes()))), Traffic::plus);
    }

    private static void requireTask(TaskId expected, TaskId answered) {
        if (!expected.equals(answered)) {
            throw new IllegalArgumentException("the answer is for another task");
        }
    }
}
