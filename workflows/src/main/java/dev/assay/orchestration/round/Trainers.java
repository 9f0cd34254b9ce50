package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.orchestration.pool.Reply;
import dev.assay.orchestration.pool.Stragglers;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Sync;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets hosts to train shard-rounds of packed data. */
final class Trainers {
    // A backup has to fetch the shard first, so it can look late too, and that must not spread to every idle host.
    private static final int MOST_BACKUPS = 2;

    private final Terms terms;
    private final Journal journal;
    private final Payroll payroll;
    private final HeldHosts held;
    private final HostChooser chooser;
    private final Stragglers stragglers;
    private final Tasks tasks;
    private final Referee referee;

    /** One host's attempt. */
    private record Entrant(HeldHost host, Payroll.Wage wage, long started, Branch<Reply<Commitment>> task) {
        Optional<Commitment> commitment() {
            return task.isDone() && task.get() instanceof Reply.Answer<Commitment> answer
                    ? Optional.of(answer.value())
                    : Optional.empty();
        }
    }

    Trainers(
            Terms terms,
            Journal journal,
            Payroll payroll,
            HeldHosts held,
            HostChooser chooser,
            Stragglers stragglers,
            Tasks tasks,
            Referee referee) {
        this.terms = terms;
        this.journal = journal;
        this.payroll = payroll;
        this.held = held;
        this.chooser = chooser;
        this.stragglers = stragglers;
        this.tasks = tasks;
        this.referee = referee;
    }

    Race race(Shard shard) {
        return new Race(shard);
    }

    private Reply<Commitment> timed(HeldHost host, Assignment assignment, boolean backup) {
        stragglers.started(host.name(), assignment.steps(), backup);
        try {
            Reply<Commitment> reply = tasks.train(host, assignment);
            if (reply instanceof Reply.Answer<Commitment>) {
                stragglers.finished(host.name());
            } else {
                stragglers.dropped(host.name());
            }
            return reply;
        } catch (RuntimeException calledOff) {
            // A shard that a quorum goes on without must not stay with the same host round after round.
            if (stragglers.isLate(host.name()) || (!backup && terms.job().sync().type() != Sync.Type.ALL)) {
                stragglers.overtaken(host.name());
            } else {
                stragglers.dropped(host.name());
            }
            throw calledOff;
        }
    }

    private boolean isLate(Entrant entrant) {
        return !entrant.task.isDone() && stragglers.isLate(entrant.host.name());
    }

    /**
     * The hosts that are training one shard-round: its own host, any replicas, and a backup for one that is late. Work
     * is deterministic, so it does not matter to the bits which of them wins.
     */
    final class Race {
        private final Shard shard;
        private final int replicas = terms.job().replicas();
        /** Those that are running, or have not been judged yet. */
        private final List<Entrant> entrants = new ArrayList<>();

        /** The hosts that have blamed the job itself. */
        private final Set<HostName> claimants = new HashSet<>();

        private Race(Shard shard) {
            this.shard = shard;
        }

        boolean isEmpty() {
            return entrants.isEmpty();
        }

        /** Starts hosts as they are needed, until there is a result to judge, or those of several replicas. */
        List<Submission> train() {
            Entrant first = next();
            shard.enter(JobStatus.Stage.VERIFYING, first.host.name());
            shard.wages = List.of(first.wage);
            if (first.task.get() instanceof Reply.Lost<Commitment> task) {
                throw new Rejection(lost(first.host, task));
            }
            List<Entrant> finished = Stream.concat(
                            Stream.of(first),
                            entrants.stream().filter(other -> other.commitment().isPresent()))
                    .toList();
            entrants.removeAll(finished);
            shard.wages = finished.stream().map(Entrant::wage).toList();
            return finished.stream()
                    .map(done -> new Submission(
                            done.host,
                            shard.assignment,
                            shard.start,
                            done.commitment().orElseThrow(),
                            done.wage,
                            done.started))
                    .toList();
        }

        /** As {@link Shard#propose}. */
        void propose(CheckedResult result) {
            shard.propose(result);
        }

        /** Calls off whoever is still running, unpaid. The winner is missing if the shard-round was given up. */
        void end(@Nullable HostName winner) {
            if (winner != null && replicas == 1) {
                // A backup that won has the shard's data now.
                var unusedEarlierHome = chooser.move(shard.work().shard(), winner);
            }
            for (Entrant entrant : entrants) {
                if (winner != null && isLate(entrant)) {
                    journal.note(new Event.Overtaken(entrant.host.name(), TaskPlace.of(shard.work()), winner));
                }
                entrant.task.cancel();
                entrant.wage.settle(false);
            }
            entrants.clear();
        }

        private Entrant next() {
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

        private Verdict lost(HeldHost trainer, Reply.Lost<?> task) {
            // If the referee meets the fault too, it throws.
            if (task.loss().claimsFault()
                    && !othersTryFirst(trainer)
                    && referee.replay(shard.assignment, List.of()).replay() == null) {
                return new Verdict.FaultClaimed(trainer.name(), task.loss());
            }
            tasks.lost(trainer, shard.work(), task);
            return new Verdict.Rejected();
        }

        /** One host's claim must not set a slow referee to a whole shard-round. */
        private boolean othersTryFirst(HeldHost claimant) {
            claimants.add(claimant.name());
            return terms.narrowsDisputes()
                    && chooser.allowed(claimants).findAny().isPresent();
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
            return replicas > 1
                    && entrants.stream()
                                    .filter(entrant -> entrant.task.isDone())
                                    .count()
                            < replicas
                    && (entrants.stream().anyMatch(entrant -> !entrant.task.isDone() && !isLate(entrant))
                            || (wantsAnother() && spares().findAny().isPresent()));
        }

        private Optional<HostName> candidate() {
            if (entrants.isEmpty()) {
                return chooser.freeTrainer(shard.work().shard(), shard.barred);
            }
            return wantsAnother() ? chooser.best(spares()) : Optional.empty();
        }

        /** It never waits for a deposit: a second copy is an extra. */
        private boolean wantsAnother() {
            long inTime = entrants.stream().filter(entrant -> !isLate(entrant)).count();
            if (inTime >= replicas || entrants.size() >= replicas + MOST_BACKUPS) {
                return false;
            }
            long rows = terms.rows(shard.work(), shard.assignment.ranges());
            return inTime == 0 ? payroll.missingFor(rows) == 0 : payroll.canSpare(rows);
        }

        private void start(HostName name) {
            TaskPlace place = TaskPlace.of(shard.work());
            boolean first = entrants.isEmpty();
            boolean backup = !first && entrants.stream().allMatch(Trainers.this::isLate);
            HeldHost host = held.take(name).orElseThrow();
            if (first) {
                chooser.move(shard.work().shard(), name)
                        .ifPresent(home -> journal.reassigned(new Event.Reassigned(place, home, name, false)));
            } else if (entrants.size() >= replicas) {
                entrants.stream()
                        .filter(Trainers.this::isLate)
                        .findFirst()
                        .ifPresent(
                                late -> journal.reassigned(new Event.Reassigned(place, late.host.name(), name, true)));
            }
            Payroll.Wage wage = first
                    ? tasks.hiring().hire(host, shard.assignment, /* training= */ true)
                    : tasks.hiring().hireBeside(host, shard.assignment, backup);
            shard.enter(JobStatus.Stage.TRAINING, name);
            entrants.add(new Entrant(
                    host,
                    wage,
                    Workflow.currentTimeMillis(),
                    Branch.start(() -> timed(host, shard.assignment, backup))));
        }

        private Stream<HostName> spares() {
            Set<HostName> excluded = new HashSet<>(shard.barred);
            entrants.forEach(entrant -> excluded.add(entrant.host.name()));
            return chooser.spares(excluded);
        }
    }
}
