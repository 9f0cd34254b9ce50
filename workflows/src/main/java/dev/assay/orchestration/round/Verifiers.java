package dev.assay.orchestration.round;

import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.HostChooser;
import dev.assay.orchestration.pool.Reply;
import dev.assay.orchestration.pool.Stragglers;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Has the hosts that a draw names replay an assignment, blind. A seat that stays empty is the referee's. */
final class Verifiers {
    private final Terms terms;
    private final Payroll payroll;
    private final HeldHosts held;
    private final HostChooser chooser;
    private final Stragglers stragglers;
    private final Tasks tasks;
    private final Convictions convictions;

    Verifiers(
            Terms terms,
            Payroll payroll,
            HeldHosts held,
            HostChooser chooser,
            Stragglers stragglers,
            Tasks tasks,
            Convictions convictions) {
        this.terms = terms;
        this.payroll = payroll;
        this.held = held;
        this.chooser = chooser;
        this.stragglers = stragglers;
        this.tasks = tasks;
        this.convictions = convictions;
    }

    Replays replay(CheckedResult result, Draw draw, Assignment assignment, Set<HostName> barred) {
        int seats = terms.job().verify().verifiers();
        Replays replays = new Replays(result, assignment, seats);
        Set<HostName> asked = new HashSet<>(barred);
        asked.add(result.submission().trainer().name());
        try {
            Parallel.forEach(Collections.nCopies(seats, draw), seat -> fillSeat(replays, draw, asked));
            return replays;
        } catch (RuntimeException e) {
            replays.pay(false);
            throw e;
        }
    }

    private void fillSeat(Replays replays, Draw draw, Set<HostName> asked) {
        boolean refereed = terms.plan().refereed();
        while (true) {
            List<HostName> candidates = draw.verifiers(chooser.verifiers(asked, refereed));
            if (candidates.isEmpty()) {
                return;
            }
            HostName drawn = candidates.get(0);
            asked.add(drawn);
            // A cheat that ends at once makes honest hosts look slow, so a slow host's seat goes to no other host.
            BooleanSupplier passedOver = () -> refereed && stragglers.lags(drawn);
            Optional<HeldHost> verifier = held.takeUnless(drawn, passedOver);
            if (verifier.isEmpty() && passedOver.getAsBoolean()) {
                return;
            }
            // A poisoned checkpoint could wear out one verifier after another, so after the first the referee steps in.
            if (verifier.isPresent() && (ask(verifier.get(), replays) || refereed)) {
                return;
            }
        }
    }

    private boolean ask(HeldHost verifier, Replays replays) {
        Assignment assignment = replays.assignment;
        ShardRound work = assignment.work();
        // A screen or a cheat can call for more replays than were estimated. The referee's are free.
        if (terms.plan().refereed() && !payroll.canSpare(terms.rows(work, assignment.ranges()))) {
            held.free(verifier.name());
            return false;
        }
        Payroll.Wage wage = tasks.hire(verifier, assignment, /* training= */ false);
        replays.wages.add(wage);
        Reply<Replay> reply = tasks.replay(verifier, assignment);
        if (reply instanceof Reply.Answer<Replay> answer) {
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
