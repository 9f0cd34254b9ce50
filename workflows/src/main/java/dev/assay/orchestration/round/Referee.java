package dev.assay.orchestration.round;

import static java.util.Objects.requireNonNull;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Ending;
import dev.assay.workflow.verification.Judge;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.TaskId;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The owner's own replay, which has the last word. The coordinator runs it, or else a host that the owner trusts. */
final class Referee {
    private final Plan plan;
    private final Journal journal;
    private final HeldHosts held;
    private final Tasks tasks;
    private final Convictions convictions;

    Referee(Plan plan, Journal journal, HeldHosts held, Tasks tasks, Convictions convictions) {
        this.journal = journal;
        this.plan = plan;
        this.held = held;
        this.tasks = tasks;
        this.convictions = convictions;
    }

    /** A shard-round that was once trained cannot be replayed from its kept state, which an earlier round left. */
    static final class UnloadableState extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** Replays what the verifiers did, and convicts whoever differs. Empty if there is no referee. */
    Optional<Verdict> decide(Replays replays) {
        Submission submission = replays.result.submission();
        Commitment commitment = submission.commitment();
        Ruling ruling = replays.ruling != null ? replays.ruling : replay(replays.assignment, commitment.boundaries());
        if (ruling.fault() != null) {
            // An opened checkpoint is no state of this model. A replay from the round's start shows who is to blame.
            return prove(replays.result);
        }
        Replay truth = ruling.replay();
        if (truth == null) {
            return Optional.empty();
        }
        List<Conviction> found = Judge.convict(submission.trainer().name(), commitment, replays.byVerifier, truth);
        int disputed = found.stream()
                .mapToInt(conviction ->
                        requireNonNull(requireNonNull(conviction.offence()).segment()) + 1)
                .max()
                .orElse(0);
        if (disputed > 0 && !modelRepeats(submission.whole(), disputed, commitment.boundaries(), truth.boundaries())) {
            return Optional.of(replays.dispute(replays.byVerifier.keySet()));
        }
        found.forEach(convictions::convict);
        if (!Judge.agree(commitment, truth)) {
            return Optional.of(new Verdict.Rejected());
        }
        replays.faultClaims.forEach((host, task) -> tasks.lost(host, submission.work(), task));
        if (!replays.sample.wasSketchedTruly(truth)) {
            tasks.lost(submission, TaskLoss.Cause.FALSE_SKETCHES);
            journal.note(submission.replayedInFull(Suspicion.FALSE_SKETCHES));
            return prove(replays.result).or(() -> Optional.of(replays.dispute(Set.of())));
        }
        return Optional.of(
                replays.assignment.coversAll()
                        ? new Verdict.Proved(replays.result)
                        : new Verdict.Verified(
                                replays.result, Coverage.SAMPLED, replays.sample.hiddenMovement(), List.of()));
    }

    /** Replays in the place of a late verifier, and returns whether there is a referee. */
    boolean standIn(Replays replays) {
        Ruling ruling = replay(
                replays.assignment, replays.result.submission().commitment().boundaries());
        if (!ruling.equals(Ruling.NO_REFEREE)) {
            replays.ruling = ruling;
        }
        return replays.ruling != null;
    }

    /** Whether a whole shard-round ends like this. If it ends otherwise, it convicts. Empty if there is no referee. */
    Optional<Boolean> confirms(Assignment whole, Ending end, HostName trainer, int round) throws UnloadableState {
        Ruling ruling = anyReferee(whole, List.of());
        if (ruling.fault() != null && whole.kept() != null) {
            throw new UnloadableState();
        }
        Replay truth = blamingTheJob(whole, ruling).replay();
        if (truth == null) {
            return Optional.empty();
        }
        boolean same = Ending.of(whole.work(), truth.boundaries()).equals(end);
        if (!same) {
            if (!modelRepeats(whole, whole.work().segments(), List.of(), truth.boundaries())) {
                return Optional.empty();
            }
            convictions.convict(
                    new Conviction(trainer, round, whole.work().shard(), Offence.of(Offence.Kind.FALSE_END_WEIGHTS)));
        }
        return Optional.of(same);
    }

    /**
     * An honest host differs from the referee too if the model keeps state that no checkpoint holds. So before a
     * conviction the round is run twice up to the dispute, and the job fails if the model does not repeat itself.
     * Returns false if the referee is gone.
     */
    boolean modelRepeats(Assignment whole, int segments, List<Boundary> claims, List<Boundary> ruling) {
        Replay twice = replay(whole.twice(segments), List.of()).replay();
        if (twice != null && !Judge.repeats(claims, ruling, twice)) {
            throw FailureType.JOB_FAULT.failure(whole.work().place()
                    + ": the model gives other bits when the same steps are run again, so no host can be judged by it."
                    + " Keep all that changes in training in its parameters and buffers.");
        }
        return twice != null;
    }

    /** Replays all of a result, with no verifier. Empty if there is no referee. */
    Optional<Verdict> prove(CheckedResult result) {
        return decide(new Replays(result, Sample.whole(result), 0));
    }

    /**
     * Replays an assignment, at least up to the first boundary at which a claim is false. A fault that shows from the
     * round's own start weights is no host's doing, so it is thrown, and fails the job.
     */
    Ruling replay(Assignment assignment, List<Boundary> claims) {
        return blamingTheJob(assignment, anyReferee(assignment, claims));
    }

    private Ruling anyReferee(Assignment assignment, List<Boundary> claims) {
        Ruling ruling = plan.refereed() ? replayOnTheCoordinator(assignment, claims) : Ruling.NO_REFEREE;
        for (HeldHost known : held.all()) {
            if (known.trusted() && ruling.equals(Ruling.NO_REFEREE)) {
                ruling = held.take(known.name())
                        .map(host -> ask(host, assignment))
                        .orElse(ruling);
            }
        }
        return ruling;
    }

    private static Ruling blamingTheJob(Assignment assignment, Ruling ruling) {
        if (ruling.fault() != null && assignment.needsNoOpening()) {
            throw FailureType.JOB_FAULT.failure(assignment.work().place() + ": " + ruling.fault());
        }
        return ruling;
    }

    /**
     * One that is overtaken is called off, as it could run for as long as a round. That takes a call of its own: the
     * in-memory server gets stuck on cancelling an activity that has just ended.
     */
    private Ruling replayOnTheCoordinator(Assignment assignment, List<Boundary> claims) {
        String place = assignment.work().place();
        TaskId task = tasks.newTask(assignment.work());
        try {
            return Stubs.owner(place).referee(task, assignment, claims);
        } finally {
            if (CancellationScope.current().isCancelRequested()) {
                var unusedAnswer =
                        Parallel.regardless(() -> Async.procedure(Stubs.ownerInPassing(place)::callOffReferee, task)
                                .exceptionally(failure -> null));
            }
        }
    }

    private Ruling ask(HeldHost host, Assignment assignment) {
        Payroll.Wage wage = tasks.hiring().hire(host, assignment, /* training= */ false);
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
