package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one {@link ShardGroup}, and takes what it reports into the job's own books. */
record Groups(
        Terms terms,
        Journal journal,
        Payroll payroll,
        HostPool pool,
        Tasks tasks,
        Convictions convictions,
        PackedShards packed) {
    // More than a group's history has room for.
    private static final int MOST_ATTEMPTS = 20_000;
    private static final HostName NOBODY_YET = new HostName("group");

    /** The caller has taken the hosts. It hears of each shard that comes back with an accepted result. */
    void run(Progress progress, List<Integer> shards, List<HeldHost> hosts, long spareRows, Consumer<Shard> accepted) {
        int round = progress.round() + 1;
        long rows = terms.trainingRows(round, shards);
        List<Payroll.Wage> setAside =
                List.of(payroll.promise(NOBODY_YET, rows, true), payroll.promise(NOBODY_YET, spareRows, false));
        int number = journal.nextAttempt();
        var order = new ShardGroup.GroupOrder(
                terms,
                round,
                progress.weights(),
                shards,
                pool.lend(hosts, shards),
                number,
                terms.job().isPriced() ? rows + spareRows : Long.MAX_VALUE);
        Optional<ShardGroup.GroupReport> report = ask(order);
        setAside.forEach(wage -> wage.settle(false));
        journal.skipAttempts(report.map(done -> done.journal().attempts()).orElse(number + MOST_ATTEMPTS));
        Parallel.regardless(() -> {
            report.ifPresentOrElse(done -> takeIn(order, done, accepted), () -> hosts.forEach(this::distrustIfBanned));
            return true;
        });
        CancellationScope.throwCanceled();
    }

    /** Even a group that is called off has its say, since it may have convicted a host. Empty if it was terminated. */
    private Optional<ShardGroup.GroupReport> ask(ShardGroup.GroupOrder order) {
        ShardGroup group = Workflow.newChildWorkflowStub(
                ShardGroup.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(ShardGroup.id(terms.key(), order.attempts()))
                        .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE)
                        .setWorkflowTaskTimeout(Duration.ofMinutes(1))
                        .setStaticSummary(
                                "round " + order.round() + ", " + order.shards().size() + " shards")
                        .build());
        Promise<ShardGroup.GroupReport> report = Parallel.regardless(() -> Async.function(group::run, order));
        try {
            Workflow.await(report::isCompleted);
        } catch (CanceledFailure e) {
            RuntimeException unusedIfItHasEnded = Parallel.regardless(
                    () -> Async.procedure(() -> group.callOff()).getFailure());
        }
        return report.getFailure() == null ? Optional.of(report.get()) : Optional.empty();
    }

    private void takeIn(ShardGroup.GroupOrder order, ShardGroup.GroupReport report, Consumer<Shard> accepted) {
        Map<HostName, HeldHost> lent = Maps.uniqueIndex(order.hosts().held(), HeldHost::name);
        for (GroupResult result : report.results()) {
            Shard shard = packed.shard(order.round(), result.commitment().task().shard(), order.start());
            Payroll.Wage wage = payroll.promise(
                    result.trainer(),
                    terms.trainingRows(order.round(), List.of(shard.work().shard())),
                    true);
            Verdict.Accepted verdict = result.verdict(requireNonNull(lent.get(result.trainer())), shard, wage);
            shard.wages = List.of(wage);
            if (lackedAVerifier(verdict) && pool.held().size() > lent.size()) {
                shard.abandon();
            } else {
                shard.settle(verdict);
                accepted.accept(shard);
            }
        }
        report.replayedRows()
                .forEach((verifier, rows) ->
                        payroll.promise(verifier, rows, false).settle(true));
        report.traffic().forEach((host, moved) -> tasks.traffic().add(order.round(), host, moved));
        tasks.spent().adopt(report.spent());
        pool.takeBack(order.hosts(), report.hosts());
        report.journal().notes().stream().map(JobStatus.Note::event).forEach(this::note);
        report.journal().convictions().forEach(convictions::convict);
    }

    /** A group that has left no report may have convicted a host all the same. */
    private void distrustIfBanned(HeldHost host) {
        OwnerActivities.Admission admission = Stubs.owner(host.name().value()).admit(host.identity());
        // A revoked host is refused too, and keeps its pay.
        if (admission.genuine() && admission.refusal() != null) {
            payroll.forfeit(host.name());
            journal.suspect(host.name());
            pool.held().drop(host.name(), "it was convicted");
        }
    }

    private boolean lackedAVerifier(Verdict.Accepted verdict) {
        return verdict instanceof Verdict.Unverified
                && !verdict.result().draw(terms.job().verify()).segments().isEmpty();
    }

    private void note(@Nullable Event event) {
        if (event instanceof Event.Reassigned move) {
            journal.reassigned(move);
        } else if (event != null && !(event instanceof Event.Convicted)) {
            journal.note(event);
        }
    }
}
