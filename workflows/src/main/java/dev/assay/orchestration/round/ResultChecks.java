package dev.assay.orchestration.round;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.work.Coding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The checks that every result gets, whatever is drawn: of its commitment, and of its upload against that. */
final class ResultChecks {
    private final Tasks tasks;
    private final Convictions convictions;
    private final Function<CheckedResult, Optional<Verdict>> proof;

    /** {@code proof} has the referee replay a result, if there is a referee. */
    ResultChecks(Tasks tasks, Convictions convictions, Function<CheckedResult, Optional<Verdict>> proof) {
        this.tasks = tasks;
        this.convictions = convictions;
        this.proof = proof;
    }

    /** Returns those that pass, and rejects the attempt if none does. */
    List<CheckedResult> checkAll(List<Submission> submissions) {
        List<CheckedResult> passed = new ArrayList<>();
        Verdict last = new Verdict.Rejected();
        for (Submission submission : submissions) {
            try {
                passed.add(check(submission));
            } catch (Rejection rejection) {
                submission.wage().settle(false);
                last = rejection.verdict();
            }
        }
        if (passed.isEmpty()) {
            throw new Rejection(last);
        }
        return passed;
    }

    CheckedResult check(Submission submission) {
        Commitment commitment = submission.commitment();
        int segments = submission.work().segments();
        Coding coding = submission.work().recipe().coding();
        require(
                submission,
                coding == null
                        ? Checks.commitment(commitment, segments, submission.start())
                        : Checks.encodedCommitment(commitment, segments, submission.start()));

        require(submission, Checks.state(commitment, submission.work().keepsState(), submission.start()));
        Inspection upload = tasks.owner()
                .ask(
                        submission.place(),
                        submission.modelBytes(),
                        owner -> owner.inspect(commitment, submission.start(), coding));
        if (upload.finding() == Inspection.Finding.MISSING) {
            tasks.lost(submission, TaskLoss.Cause.UPLOAD_MISSING);
            throw new Rejection(new Verdict.Rejected());
        }
        tasks.traffic().addUpload(submission.work(), submission.trainer(), commitment.upload());
        if (commitment.state() != null) {
            tasks.traffic().addUpload(submission.work(), submission.trainer(), commitment.state());
        }
        if (upload.finding() == Inspection.Finding.BREACH) {
            throw convictions.convictTrainer(submission, new Offence(Offence.Kind.FALSE_UPLOAD, null, upload.detail()));
        }
        tasks.spent().add(submission.work(), commitment.upload());

        CheckedResult result = new CheckedResult(submission, upload.draw(), upload.updateNorm());
        if (!Double.isFinite(upload.updateNorm())
                || commitment.boundaries().stream().anyMatch(boundary -> !Double.isFinite(boundary.norm()))) {
            throw diverged(result);
        }
        require(submission, Checks.norms(commitment, upload.updateNorm()));
        return result;
    }

    private void require(Submission submission, Optional<Offence> offence) {
        if (offence.isPresent()) {
            throw convictions.convictTrainer(submission, offence.get());
        }
    }

    /** Values that are not finite are either a cheat's or the job's own end, and only the referee can say which. */
    private Rejection diverged(CheckedResult result) {
        Submission submission = result.submission();
        Verdict verdict = proof.apply(result)
                .orElseGet(() -> new Verdict.FaultClaimed(submission.trainer().name(), TaskLoss.DIVERGED));
        if (verdict instanceof Verdict.Accepted) {
            throw FailureType.JOB_FAULT.failure(submission.work().place() + ": " + TaskLoss.DIVERGED.words());
        }
        return new Rejection(verdict);
    }
}
