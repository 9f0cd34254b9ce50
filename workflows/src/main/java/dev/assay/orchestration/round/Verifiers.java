package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.Branch;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.pool.Errands;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import io.temporal.workflow.Workflow;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Has the hosts that a draw names replay a sample, blind. A seat that stays empty is the referee's. */
record Verifiers(
        Terms terms,
        Journal journal,
        Payroll payroll,
        HeldHosts held,
        HostChooser chooser,
        Errands errands,
        Tasks tasks,
        Convictions convictions,
        Referee referee) {
    void fill(Replays replays, Set<HostName> barred) {
        CheckedResult result = replays.result;
        int seats = terms.job().verify().verifiers();

        Set<HostName> asked = new HashSet<>(barred);
        asked.add(result.submission().trainer().name());
        try {
            Parallel.forEach(
                    Collections.nCopies(seats, result.draw(terms.job().verify())),
                    draw -> fillSeat(replays, draw, asked));

        } catch (RuntimeException e) {
            replays.pay(false);
            throw e;
        }
    }

    /** Returns whether there is a replay for the seat. */
    private boolean fillSeat(Replays replays, Draw draw, Set<HostName> asked) {
        boolean refereed = terms.refereeStandsIn();
        while (true) {
            List<HostName> candidates =
                    draw.verifiers(chooser.verifiers(asked, terms.plan().refereed()));
            if (candidates.isEmpty()) {
                return false;
            }
            HostName drawn = candidates.get(0);
            asked.add(drawn);
            Optional<HeldHost> verifier = held.takeUnless(drawn, () -> refereed && chooser.isUnfitToVerify(drawn));
            boolean filled = verifier.isPresent() && askOrOvertake(verifier.get(), replays, draw, asked);
            // A poisoned checkpoint could wear out one verifier after another, until the turn came to an accomplice.
            if (filled || refereed || (verifier.isPresent() && !replays.assignment.needsNoOpening())) {
                replays.wasGivenUp |= !filled && verifier.isPresent();
                return filled;
            }
        }
    }

    /** A late verifier races the referee or, where that does not stand in, the host that is next in the draw. */
    private boolean askOrOvertake(HeldHost verifier, Replays replays, Draw draw, Set<HostName> asked) {
        long started = Workflow.currentTimeMillis();
        Branch<Boolean> asking = Branch.start(() -> ask(verifier, replays));
        BooleanSupplier standIn = () -> terms.narrowsDisputes()
                ? fillSeat(replays, draw, asked) || (!replays.wasGivenUp && referee.standIn(replays))
                : referee.standIn(replays) || (!terms.plan().refereed() && fillSeat(replays, draw, asked));
        Optional<Boolean> overtaken = asking.overtake(
                () -> errands.isLate(verifier.name(), Errands.Kind.REPLAY),
                () -> Optional.of(standIn.getAsBoolean()).filter(filled -> filled));
        if (overtaken.isPresent()) {
            journal.note(new Event.VerifierOvertaken(verifier.name(), TaskPlace.of(replays.assignment.work())));
            errands.overtaken(verifier.name(), Workflow.currentTimeMillis() - started);
        }
        return overtaken.orElseGet(asking::get);
    }

    private boolean ask(HeldHost verifier, Replays replays) {
        Assignment assignment = replays.assignment;
        ShardRound work = assignment.work();
        // A screen or a cheat can call for more replays than were estimated. The referee's are free.
        if (terms.plan().refereed() && !payroll.canSpare(terms.rows(work, assignment.ranges()))) {
            held.free(verifier.name());
            return false;
        }
        Payroll.Wage wage = tasks.hiring().hire(verifier, assignment, /* training= */ false);
        Reply<Replay> reply;
        try {
            reply = tasks.replay(verifier, assignment);
        } catch (RuntimeException calledOff) {
            wage.settle(false);
            throw calledOff;
        }
        if (reply instanceof Reply.Answer<Replay> answer) {
            replays.wages.put(verifier, wage);
            Optional<Offence> offence = Checks.replay(answer.value(), assignment.reached());
            offence.ifPresentOrElse(
                    found -> convictions.convict(new Conviction(verifier.name(), work.round(), work.shard(), found)),
                    () -> replays.byVerifier.put(verifier.name(), answer.value()));
            return offence.isEmpty();
        }
        wage.settle(false);
        Reply.Lost<?> task = (Reply.Lost<?>) reply;
        if (task.loss().claimsFault()) {
            replays.faultClaims.put(verifier, task);
        } else {
            tasks.lost(verifier, work, task);
        }
        return false;
    }
}
