package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.flow.Parallel;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has other hosts replay part of a result, blind, and calls the referee where they cannot settle it. */
final class ReplaysV1 {
    private final Terms terms;
    private final HostPoolV1 pool;
    private final TasksV1 tasks;
    private final RefereeV1 referee;

    ReplaysV1(Terms terms, HostPoolV1 pool, TasksV1 tasks, RefereeV1 referee) {
        this.terms = terms;
        this.pool = pool;
        this.tasks = tasks;
        this.referee = referee;
    }

    /** What the verifiers of one result came back with. */
    private static final class Panel {
        final Set<HostName> asked = new HashSet<>();
        final SortedMap<HostName, Replay> replays = new TreeMap<>();
        final List<Payroll.Wage> wages = new ArrayList<>();
        final Map<HeldHost, ReplyV1.Loss<?>> faultClaims = new LinkedHashMap<>();
    }

    VerdictV1 check(SubmissionV1 submission, Draw draw, Assignment assignment, Set<HostName> barred) {
        Panel panel = new Panel();
        panel.asked.addAll(barred);
        panel.asked.add(submission.trainer().name());
        int wanted = terms.job().verify().verifiers();
        boolean paid = false;
        try {
            Parallel.forEach(IntStream.range(0, wanted).boxed().toList(), seat -> fillSeat(panel, draw, assignment));
            VerdictV1 verdict = judge(panel, submission, draw, assignment, barred);
            // Of hosts that disagree with no referee, one is lying. A verifier that was convicted has forfeited its
            // pay.
            paid = !(verdict instanceof VerdictV1.Disputed);
            return verdict;
        } finally {
            for (Payroll.Wage wage : panel.wages) {
                wage.settle(paid);
            }
        }
    }

    private VerdictV1 judge(
            Panel panel, SubmissionV1 submission, Draw draw, Assignment assignment, Set<HostName> barred) {
        int wanted = terms.job().verify().verifiers();

        boolean agreed =
                panel.replays.values().stream().allMatch(replay -> Judge.agree(submission.commitment(), replay));
        if (agreed && panel.replays.size() == wanted) {
            return onTheWordOf(panel, submission, draw, assignment);
        }
        Optional<VerdictV1> ruled = rule(panel, submission, draw, assignment);
        if (ruled.isPresent()) {
            return ruled.get();
        }
        if (agreed && panel.replays.isEmpty() && !panel.faultClaims.isEmpty()) {
            // A trainer must not get through unverified by opening checkpoints that no verifier can load.
            return assignment.coversAll()
                    ? new VerdictV1.Disputed(
                            submission,
                            panel.faultClaims.keySet().stream()
                                    .map(HeldHost::name)
                                    .collect(Collectors.toSet()))
                    : check(submission, draw, whole(submission), barred);
        }
        return agreed
                ? onTheWordOf(panel, submission, draw, assignment)
                : new VerdictV1.Disputed(submission, panel.replays.keySet());
    }

    /** Has the referee alone replay the whole result. Empty if there is no referee. */
    Optional<VerdictV1> prove(SubmissionV1 submission, Draw draw) {
        return rule(new Panel(), submission, draw, whole(submission));
    }

    Assignment whole(SubmissionV1 submission) {
        return Assignment.whole(terms.plan().dataset(), submission.work(), submission.start());
    }

    private void fillSeat(Panel panel, Draw draw, Assignment assignment) {
        while (true) {
            List<HostName> candidates =
                    draw.verifiers(pool.verifiers(panel.asked, terms.plan().refereed()));
            if (candidates.isEmpty()) {
                return;
            }
            HostName drawn = candidates.get(0);
            panel.asked.add(drawn);
            // A cheat that ends at once makes honest hosts look slow, so a slow host's seat is the referee's and not
            // the next host's.
            BooleanSupplier passedOver =
                    () -> terms.plan().refereed() && pool.stragglers().lags(drawn);
            Optional<HeldHost> verifier = pool.takeUnless(drawn, passedOver);
            if (verifier.isEmpty() && passedOver.getAsBoolean()) {
                return;
            }
            // A poisoned checkpoint could wear out one verifier after another, so after the first the referee steps in.
            if (verifier.isPresent()
                    && (ask(panel, verifier.get(), assignment) || terms.plan().refereed())) {
                return;
            }
        }
    }

    private boolean ask(Panel panel, HeldHost verifier, Assignment assignment) {
        ShardRound work = assignment.work();
        // A screen or a cheat can call for more replays than were estimated. The referee's are free.
        if (terms.plan().refereed() && !pool.payroll().canSpare(terms.rows(assignment.work(), assignment.ranges()))) {
            pool.free(verifier.name());
            return false;
        }
        Payroll.Wage wage = tasks.hire(verifier, assignment, /* training= */ false);
        panel.wages.add(wage);
        ReplyV1<Replay> reply = tasks.replay(verifier, assignment);
        if (reply instanceof ReplyV1.Answer<Replay> answer) {
            Optional<Offence> breach = Checks.replay(answer.value(), assignment.reached());
            if (breach.isPresent()) {
                pool.convict(
                        terms.key(),
                        new Conviction(
                                verifier.name(),
                                work.round(),
                                work.shard(),
                                breach.get().words()));
                return false;
            }
            panel.replays.put(verifier.name(), answer.value());
            return true;
        }
        panel.wages.remove(wage);
        wage.settle(false);
        ReplyV1.Loss<?> loss = (ReplyV1.Loss<?>) reply;
        if (loss.claimsFault()) {
            panel.faultClaims.put(verifier, loss);
        } else {
            pool.lost(verifier.name(), verifier.lease(), work.place(), loss);
        }
        return false;
    }

    private Optional<VerdictV1> rule(Panel panel, SubmissionV1 submission, Draw draw, Assignment assignment) {
        Commitment commitment = submission.commitment();
        Ruling ruling = referee.replay(assignment, commitment.boundaries());
        if (ruling.fault() != null) {
            // An opened checkpoint is no state of this model. A replay from the round's start shows who is to blame.
            return prove(submission, draw);
        }
        Replay truth = ruling.replay();
        if (truth == null) {
            return Optional.empty();
        }
        for (Conviction conviction : Judge.convict(submission.trainer().name(), commitment, panel.replays, truth)) {
            pool.convict(terms.key(), conviction);
        }
        if (!Judge.agree(commitment, truth)) {
            return Optional.of(new VerdictV1.Rejected());
        }
        panel.faultClaims.forEach((host, loss) ->
                pool.lost(host.name(), host.lease(), assignment.work().place(), loss));
        return Optional.of(
                new VerdictV1.Accepted(submission, draw, coverage(assignment), List.of(), assignment.coversAll()));
    }

    private static VerdictV1 onTheWordOf(Panel panel, SubmissionV1 submission, Draw draw, Assignment assignment) {
        Coverage coverage = panel.replays.isEmpty() ? Coverage.UNVERIFIED : coverage(assignment);
        return new VerdictV1.Accepted(submission, draw, coverage, List.copyOf(panel.replays.keySet()), false);
    }

    private static Coverage coverage(Assignment assignment) {
        return assignment.coversAll() ? Coverage.FULL : Coverage.SAMPLED;
    }
}
