package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Has named hosts run parts of a shard-round for a dispute or a review. One that gives no usable answer loses its task. */
record Witnesses(Payroll payroll, HeldHosts held, Tasks tasks, Convictions convictions) {

    /** A party's own account is unpaid, or accomplices would stage disputes for the pay. */
    Optional<Replay> replay(HostName name, Assignment assignment) {
        return paidReplay(name, assignment, replay -> false);
    }

    Optional<Replay> paidReplay(HostName name, Assignment assignment, Predicate<Replay> deserving) {
        ShardRound work = assignment.work();
        Predicate<Replay> asAsked =
                replay -> Checks.replay(replay, assignment.reached()).isEmpty();
        return ask(name, assignment, asAsked.and(deserving), host -> tasks.replay(host, assignment))
                .filter(replay -> {
                    Optional<Offence> offence = Checks.replay(replay, assignment.reached());
                    offence.ifPresent(
                            found -> convictions.convict(new Conviction(name, work.round(), work.shard(), found)));
                    return offence.isEmpty();
                });
    }

    /** The checkpoint at the end of a stretch, if it is the expected one. */
    Optional<Sealed> reach(HostName name, Assignment stretch, Boundary expected, Weights roundStart) {
        return ask(name, stretch, checkpoint -> false, host -> {
            long started = Workflow.currentTimeMillis();
            Reply<Sealed> reply = tasks.reach(host, stretch);
            if (!(reply instanceof Reply.Answer<Sealed> answer)) {
                return reply;
            }
            if (!tasks.owner()
                    .ask(
                            stretch.work().place() + ", " + name,
                            roundStart.sealed().blob().size(),
                            owner -> owner.checkOpening(
                                    List.of(answer.value()), List.of(expected.withSketches(null)), roundStart))) {
                return new Reply.Lost<>(TaskLoss.of(TaskLoss.Cause.NOT_OPENED), started);
            }
            tasks.traffic().addUpload(stretch.work(), host, answer.value());
            tasks.spent().add(stretch.work(), answer.value());
            return reply;
        });
    }

    void dismiss(HostName name, ShardRound work, TaskLoss.Cause cause) {
        held.all().stream()
                .filter(host -> host.name().equals(name))
                .forEach(host ->
                        tasks.lost(host, work, new Reply.Lost<>(TaskLoss.of(cause), Workflow.currentTimeMillis())));
    }

    /** In credits it never waits for a deposit: a cheat could stall a job that way. On a chain, no host works unreserved. */
    private <T> Optional<T> ask(
            HostName name, Assignment assignment, Predicate<T> deserving, Function<HeldHost, Reply<T>> task) {
        HeldHost host = held.take(name).orElse(null);
        if (host == null) {
            return Optional.empty();
        }
        Optional<Payroll.Wage> wage = tasks.hiring().hireIfSpare(host, assignment);
        Reply<T> reply = null;
        try {
            reply = task.apply(host);
        } finally {
            boolean earned = reply instanceof Reply.Answer<T> answer && deserving.test(answer.value());
            wage.ifPresent(promised -> promised.settle(earned));
        }
        if (reply instanceof Reply.Answer<T> answer) {
            return Optional.of(answer.value());
        }
        tasks.lost(host, assignment.work(), (Reply.Lost<?>) reply);
        return Optional.empty();
    }
}
