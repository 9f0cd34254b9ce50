package dev.assay.orchestration.round;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import java.util.List;
import java.util.Optional;

/** The owner's own replay, which has the last word. The coordinator runs it, or else a host that the owner trusts. */
final class Referee {
    private final Plan plan;
    private final HeldHosts held;
    private final Tasks tasks;
    private final Convictions convictions;

    Referee(Plan plan, HeldHosts held, Tasks tasks, Convictions convictions) {
        this.plan = plan;
        this.held = held;
        this.tasks = tasks;
        this.convictions = convictions;
    }

    /** Replays what the verifiers did, and convicts whoever differs. Empty if there is no referee. */
    Optional<Verdict> decide(Replays replays) {
        Submission submission = replays.result.submission();
        Commitment commitment = submission.commitment();
        Ruling ruling = replay(replays.assignment, commitment.boundaries());
        if (ruling.fault() != null) {
            // An opened checkpoint is no state of this model. A replay from the round's start shows who is to blame.
            return prove(replays.result);
        }
        Replay truth = ruling.replay();
        if (truth == null) {
            return Optional.empty();
        }
        Judge.convict(submission.trainer().name(), commitment, replays.byVerifier, truth)
                .forEach(convictions::convict);
        if (!Judge.agree(commitment, truth)) {
            return Optional.of(new Verdict.Rejected());
        }
        replays.faultClaims.forEach((host, task) -> tasks.lost(host, submission.work(), task));
        return Optional.of(
                replays.assignment.coversAll()
                        ? new Verdict.Proved(replays.result)
                        : new Verdict.Verified(replays.result, Coverage.SAMPLED, List.of()));
    }

    /** Replays all of a result, with no verifier. Empty if there is no referee. */
    Optional<Verdict> prove(CheckedResult result) {
        return decide(new Replays(result, result.submission().whole(), 0));
    }

    /**
     * Replays an assignment, at least up to the first boundary at which a claim is false. A fault that shows from the
     * round's own start weights is no host's doing, so it is thrown, and fails the job.
     */
    Ruling replay(Assignment assignment, List<Boundary> claims) {
        String place = assignment.work().place();
        Ruling ruling = plan.refereed()
                ? Stubs.owner(place).referee(tasks.newTask(assignment.work()), assignment, claims)
                : Ruling.NO_REFEREE;
        for (HeldHost known : held.all()) {
            if (known.trusted() && ruling.equals(Ruling.NO_REFEREE)) {
                ruling = held.take(known.name())
                        .map(host -> ask(host, assignment))
                        .orElse(ruling);
            }
        }
        if (ruling.fault() != null && assignment.coversAll()) {
            throw FailureType.JOB_FAULT.failure(place + ": " + ruling.fault());
        }
        return ruling;
    }

    private Ruling ask(HeldHost host, Assignment assignment) {
        Payroll.Wage wage = tasks.hire(host, assignment, /* training= */ false);
        Reply<Replay> reply = tasks.replay(host, assignment);
        if (reply instanceof Reply.Answer<Replay> answer) {
            boolean asAsked =
                    Checks.replay(answer.value(), assignment.reached()).isEmpty();
            wage.settle(asAsked);
            return asAsked ? new Ruling(answer.value(), null) : Ruling.NO_REFEREE;
        }
        wage.settle(false);
        Reply.Lost<?> task = (Reply.Lost<?>) reply;
        if (task.loss().claimsFault()) {
            return new Ruling(null, task.loss().words());
        }
        tasks.lost(host, assignment.work(), task);
        return Ruling.NO_REFEREE;
    }
}
