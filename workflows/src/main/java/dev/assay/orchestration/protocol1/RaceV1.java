package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.flow.Branch;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The hosts that are training one shard-round: its own host, any replicas, and a backup for one that is late. Work is
 * deterministic, so it does not matter to the bits which of them wins.
 */
final class RaceV1 {
    // A backup has to fetch the shard first, so it can look late too, and that must not spread to every idle host.
    private static final int MOST_BACKUPS = 2;

    private final PartsV1 parts;
    private final HostPoolV1 pool;
    private final Assignment assignment;
    private final Set<HostName> barred;
    private final Consumer<HostName> onStart;
    /** Those that are running, or have not been judged yet. */
    private final List<Entrant> entrants = new ArrayList<>();

    /** One host's attempt. */
    record Entrant(HeldHost host, Payroll.Wage wage, long started, Branch<ReplyV1<Commitment>> task) {
        Optional<Commitment> commitment() {
            return task.isDone() && task.get() instanceof ReplyV1.Answer<Commitment> answer
                    ? Optional.of(answer.value())
                    : Optional.empty();
        }
    }

    RaceV1(PartsV1 parts, Assignment assignment, Set<HostName> barred, Consumer<HostName> onStart) {
        this.parts = parts;
        this.pool = parts.pool();
        this.assignment = assignment;
        this.barred = barred;
        this.onStart = onStart;
    }

    boolean isEmpty() {
        return entrants.isEmpty();
    }

    /** Starts hosts as they are needed, until there is an outcome to judge. */
    Entrant next() {
        while (true) {
            Workflow.await(() -> ready().isPresent() || candidate().isPresent());
            Optional<Entrant> ready = ready();
            if (ready.isPresent()) {
                entrants.remove(ready.get());
                return ready.get();
            }
            start(candidate().orElseThrow());
        }
    }

    /** The other results that are in. */
    List<Entrant> finished() {
        return entrants.stream()
                .filter(entrant -> entrant.commitment().isPresent())
                .toList();
    }

    void withdraw(Entrant judged) {
        entrants.remove(judged);
    }

    /**
     * Calls off whoever is still running, unpaid.
     *
     * @param winner missing if the shard-round itself was given up
     */
    void end(@Nullable HostName winner) {
        for (Entrant entrant : entrants) {
            if (winner != null && !entrant.task.isDone() && pool.stragglers().isLate(entrant.host.name())) {
                parts.journal()
                        .note(entrant.host.name() + " lost its task ("
                                + assignment.work().place() + "): it was late, and " + winner + " finished first");
            }
            entrant.task.cancel();
            entrant.wage.settle(false);
        }
        entrants.clear();
    }

    private Optional<Entrant> ready() {
        for (Entrant entrant : entrants) {
            if (entrant.task.hasFailed()
                    || (entrant.task.isDone() && (entrant.commitment().isEmpty() || !awaitsReplica()))) {
                return Optional.of(entrant);
            }
        }
        return Optional.empty();
    }

    /** A replica that matches is a full verification at no further cost, so it is waited for unless it is late. */
    private boolean awaitsReplica() {
        return replicas() > 1
                && entrants.stream().filter(entrant -> entrant.task.isDone()).count() < replicas()
                && (entrants.stream().anyMatch(entrant -> !entrant.task.isDone() && !isLate(entrant))
                        || (wantsAnother() && pool.spares(excluded()).findAny().isPresent()));
    }

    private Optional<HostName> candidate() {
        if (entrants.isEmpty()) {
            return pool.freeTrainer(assignment.work().shard(), barred);
        }
        return wantsAnother() ? pool.best(pool.spares(excluded())) : Optional.empty();
    }

    /** It never waits for a deposit: a second copy is an extra. */
    private boolean wantsAnother() {
        long inTime = entrants.stream().filter(entrant -> !isLate(entrant)).count();
        if (inTime >= replicas() || entrants.size() >= replicas() + MOST_BACKUPS) {
            return false;
        }
        long rows = parts.terms().rows(assignment.work(), assignment.ranges());
        return inTime == 0
                ? pool.payroll().missingFor(rows) == 0
                : pool.payroll().canSpare(rows);
    }

    private void start(HostName name) {
        ShardRound work = assignment.work();
        boolean first = entrants.isEmpty();
        boolean backup = !first && entrants.stream().allMatch(this::isLate);
        HeldHost host = pool.take(name).orElseThrow();
        if (first) {
            pool.move(work.shard(), name).ifPresent(home -> parts.journal().reassigned(work.place(), home, name));
        } else if (entrants.size() >= replicas()) {
            entrants.stream()
                    .filter(this::isLate)
                    .findFirst()
                    .ifPresent(late ->
                            parts.journal().reassigned(work.place() + ", which is late,", late.host.name(), name));
        }
        Payroll.Wage wage = parts.tasks().hire(host, assignment, /* training= */ first || backup);
        onStart.accept(name);
        entrants.add(new Entrant(host, wage, Workflow.currentTimeMillis(), Branch.start(() -> timed(host, backup))));
    }

    private ReplyV1<Commitment> timed(HeldHost host, boolean backup) {
        StragglersV1 stragglers = pool.stragglers();
        stragglers.started(host.name(), assignment.steps(), backup);
        try {
            ReplyV1<Commitment> reply = parts.tasks().train(host, assignment);
            if (reply instanceof ReplyV1.Answer<Commitment>) {
                stragglers.finished(host.name());
            } else {
                stragglers.dropped(host.name());
            }
            return reply;
        } catch (RuntimeException calledOff) {
            // A shard that a quorum goes on without must not stay with the same host round after round.
            if (stragglers.isLate(host.name())
                    || (!backup && parts.terms().job().sync().type() != Sync.Type.ALL)) {
                stragglers.overtaken(host.name());
            } else {
                stragglers.dropped(host.name());
            }
            throw calledOff;
        }
    }

    private boolean isLate(Entrant entrant) {
        return !entrant.task.isDone() && pool.stragglers().isLate(entrant.host.name());
    }

    private Set<HostName> excluded() {
        Set<HostName> excluded = new HashSet<>(barred);
        entrants.forEach(entrant -> excluded.add(entrant.host.name()));
        return excluded;
    }

    private int replicas() {
        return parts.terms().job().replicas();
    }
}
