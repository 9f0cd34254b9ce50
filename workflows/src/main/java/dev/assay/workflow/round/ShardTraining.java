package dev.assay.workflow.round;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.pool.Reply;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.Assignment;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One shard in one round: given to host after host until a result is accepted. */
final class ShardTraining {
    // With no referee, this long without a host that has not tried yet means that the job has tried them all.
    private static final Duration LAST_CALL = Duration.ofSeconds(30);

    private final Assignment assignment;
    private final Weights start;
    private final HostPool pool;
    private final Tasks tasks;
    private final Referee referee;
    private final Verification verification;

    /** Hosts whose word on this shard-round could not be settled, for want of a referee. */
    private final Set<HostName> barred = new HashSet<>();

    private final Map<Sha256, HostName> disputedResults = new HashMap<>();
    private @Nullable String claimedFault;
    private Verdict.@Nullable Accepted accepted;
    private Payroll.@Nullable Wage wage;
    private JobStatus.Shard status;

    ShardTraining(
            Assignment assignment,
            Weights start,
            HostPool pool,
            Tasks tasks,
            Referee referee,
            Verification verification) {
        this.assignment = assignment;
        this.start = start;
        this.pool = pool;
        this.tasks = tasks;
        this.referee = referee;
        this.verification = verification;
        this.status = new JobStatus.Shard(assignment.work().shard(), JobStatus.Stage.WAITING, null);
    }

    JobStatus.Shard status() {
        return status;
    }

    boolean isAccepted() {
        return accepted != null;
    }

    Verdict.Accepted accepted() {
        return requireNonNull(accepted);
    }

    void trainUntilVerified() {
        while (accepted == null) {
            settle(attempt(awaitTrainer()));
        }
    }

    /** Replays all of the accepted result, unless that was done. It may then no longer be accepted. */
    void replayInFull(String why) {
        Verdict.Accepted known = accepted();
        if (!known.coverage().equals(Coverage.FULL)) {
            enter(JobStatus.Stage.VERIFYING, known.submission().trainer().name());
            settle(verification.inFull(known.submission(), known.draw(), why, barred));
        }
    }

    /** Takes a verdict as this shard's state. Anything but an acceptance leaves the shard to be trained again. */
    void settle(Verdict verdict) {
        accepted = verdict instanceof Verdict.Accepted result ? result : null;
        requireNonNull(wage).settle(accepted != null);
        if (verdict instanceof Verdict.Disputed dispute) {
            HostName trainer = dispute.submission().trainer().name();
            disputedResults.put(dispute.submission().commitment().end().weights(), trainer);
            barred.add(trainer);
            barred.addAll(dispute.verifiers());
        } else if (verdict instanceof Verdict.FaultClaimed claim) {
            barred.add(claim.trainer());
            claimedFault = claim.fault();
        }
        if (accepted == null) {
            enter(JobStatus.Stage.WAITING, null);
        } else {
            pool.succeeded(accepted.submission().trainer().name());
            enter(JobStatus.Stage.DONE, accepted.submission().trainer().name());
        }
    }

    private HeldHost awaitTrainer() {
        String fault = claimedFault;
        if (fault != null
                && disputedResults.isEmpty()
                && !Workflow.await(LAST_CALL, () -> !pool.usable(barred).isEmpty())) {
            throw FailureType.JOB_FAULT.failure(assignment.work().place() + ", on every host: " + fault);
        }
        return pool.takeTrainer(assignment.work(), barred);
    }

    private Verdict attempt(HeldHost trainer) {
        wage = tasks.hire(trainer, assignment, /* training= */ true);
        long started = Workflow.currentTimeMillis();
        enter(JobStatus.Stage.TRAINING, trainer.name());
        Reply<Commitment> reply = tasks.train(trainer, assignment);
        enter(JobStatus.Stage.VERIFYING, trainer.name());
        if (reply instanceof Reply.Answer<Commitment> answer) {
            var submission = new Submission(trainer, assignment.work(), start, answer.value(), started);
            return corroborated(verification.verify(submission, barred));
        }
        Reply.Loss<?> loss = (Reply.Loss<?>) reply;
        // If the referee meets the fault too, it throws.
        if (loss.claimsFault() && referee.replay(assignment, List.of()).replay() == null) {
            return new Verdict.FaultClaimed(trainer.name(), loss.reason());
        }
        pool.lost(trainer.name(), trainer.lease(), assignment.work().place(), loss);
        return new Verdict.Rejected();
    }

    /** A result that nobody was left to verify has been repeated in full if a disputed trainer reached it too. */
    private Verdict corroborated(Verdict verdict) {
        if (verdict instanceof Verdict.Accepted result && result.coverage().equals(Coverage.UNVERIFIED)) {
            HostName earlier =
                    disputedResults.get(result.submission().commitment().end().weights());
            if (earlier != null) {
                return new Verdict.Accepted(result.submission(), result.draw(), Coverage.FULL, List.of(earlier), false);
            }
        }
        return verdict;
    }

    private void enter(JobStatus.Stage stage, @Nullable HostName host) {
        status = new JobStatus.Shard(status.shard(), stage, host);
    }
}
