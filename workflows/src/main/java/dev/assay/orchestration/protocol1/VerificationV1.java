package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one signed result through the protocol: check, draw, open, replay. */
final class VerificationV1 {
    static final String DIVERGED = "the loss diverged, and the model's values are no longer finite. "
            + "Lower training.optimizer.learningRate.";

    private static final String NOT_OPENED = "it did not open the checkpoints that it committed to";

    private final Terms terms;
    private final JournalV1 journal;
    private final HostPoolV1 pool;
    private final TasksV1 tasks;
    private final ReplaysV1 replays;

    VerificationV1(Terms terms, JournalV1 journal, HostPoolV1 pool, TasksV1 tasks, ReplaysV1 replays) {
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.tasks = tasks;
        this.replays = replays;
    }

    VerdictV1 verify(SubmissionV1 submission, Set<HostName> barred) {
        VerdictV1 checked = unreplayed(submission);
        return checked instanceof VerdictV1.Accepted sound ? sample(submission, sound.draw(), barred) : checked;
    }

    /** For a result that another host's contradicts. */
    VerdictV1 contested(SubmissionV1 submission, Set<HostName> barred) {
        VerdictV1 checked = unreplayed(submission);
        if (!(checked instanceof VerdictV1.Accepted sound)) {
            return checked;
        }
        return replays.prove(submission, sound.draw())
                .orElseGet(() -> inFull(submission, sound.draw(), "another host's result differs", barred));
    }

    /** Makes the checks that always apply, and the draw. What passes is accepted as unverified. */
    VerdictV1 unreplayed(SubmissionV1 submission) {
        Commitment commitment = submission.commitment();
        int segments = submission.work().segments();
        Coding coding = submission.work().recipe().coding();
        Optional<Offence> breach = coding == null
                ? Checks.commitment(commitment, segments, submission.start())
                : Checks.encodedCommitment(commitment, segments, submission.start());
        if (breach.isPresent()) {
            return convict(submission, breach.get().words());
        }

        Inspection inspection = tasks.askOwner(
                submission.place(),
                submission.modelBytes(),
                owner -> owner.inspect(commitment, submission.start(), coding));
        if (inspection.finding() == Inspection.Finding.MISSING) {
            return lose(submission, inspection.detail());
        }
        tasks.countUpload(submission.trainer(), commitment.upload());
        if (inspection.finding() == Inspection.Finding.BREACH) {
            return convict(submission, inspection.detail());
        }

        tasks.leftovers().add(submission.work(), commitment.upload());
        Draw draw = Draw.of(inspection.draw(), terms.job().verify(), segments);
        if (!Double.isFinite(inspection.updateNorm())
                || commitment.boundaries().stream().anyMatch(boundary -> !Double.isFinite(boundary.norm()))) {
            return diverged(submission, draw);
        }
        return Checks.norms(commitment, inspection.updateNorm())
                .map(why -> convict(submission, why.words()))
                .orElseGet(() -> new VerdictV1.Accepted(submission, draw, Coverage.UNVERIFIED, List.of(), false));
    }

    /** Replays all of a result that stands out. */
    VerdictV1 inFull(SubmissionV1 submission, Draw draw, String why, Set<HostName> barred) {
        journal.note(submission.place() + " is replayed in full: " + why);
        return replays.check(submission, draw, replays.whole(submission), barred);
    }

    /** Drops the trainer of a result that cannot be used, without blaming it. */
    VerdictV1 lose(SubmissionV1 submission, String why) {
        HeldHost trainer = submission.trainer();
        var loss = new ReplyV1.Loss<>(why, ReplyV1.Cause.OTHER, submission.startedEpochMillis());
        pool.lost(trainer.name(), trainer.lease(), submission.work().place(), loss);
        return new VerdictV1.Rejected();
    }

    /** Has the drawn segments replayed, and whatever else the screen of segments calls for. */
    VerdictV1 sample(SubmissionV1 submission, Draw draw, Set<HostName> barred) {
        int segments = submission.work().segments();
        boolean screened = terms.job().verify().mode() != Verify.Mode.NONE
                && draw.segments().size() < segments;
        List<Integer> warmUp = screened ? SegmentScreenV1.warmUp(submission.commitment(), segments) : List.of();
        // Where nothing was drawn, a replay of the warm-up alone would pass for a sample.
        if ((screened && SegmentScreenV1.hasOutsizedSegment(submission.commitment(), segments))
                || (draw.segments().isEmpty() && !warmUp.isEmpty())) {
            return inFull(submission, draw, SegmentScreenV1.WORDS, barred);
        }
        return draw.segments().isEmpty()
                ? new VerdictV1.Accepted(submission, draw, Coverage.UNVERIFIED, List.of(), false)
                : openAndReplay(submission, draw.with(warmUp), barred);
    }

    private VerdictV1 openAndReplay(SubmissionV1 submission, Draw draw, Set<HostName> barred) {
        List<Integer> wanted = new ArrayList<>(draw.openings());
        // A replay of all segments encodes the update itself.
        boolean reencoded = submission.work().recipe().coding() != null
                && draw.segments().size() < submission.work().segments();
        if (reencoded) {
            wanted.add(submission.work().segments());
        }
        Optional<List<Sealed>> opened = open(submission, wanted);
        Inspection.Finding finding = opened.map(checkpoints -> checkOpened(submission, draw, checkpoints))
                .orElse(Inspection.Finding.MISSING);
        return switch (finding) {
            case SOUND -> replays.check(submission, draw, stretches(submission, draw, opened.orElseThrow()), barred);
            case BREACH -> convict(submission, "its upload is not the encoding of the weights that it committed to");
            // Silence is no escape: the commitment stands, and all of it is checked.
            case MISSING -> inFull(submission, draw, "its checkpoints were not opened", barred);
        };
    }

    private Optional<List<Sealed>> open(SubmissionV1 submission, List<Integer> wanted) {
        ReplyV1<List<Sealed>> reply =
                wanted.isEmpty() ? new ReplyV1.Answer<>(List.of()) : tasks.open(submission, wanted);
        if (!(reply instanceof ReplyV1.Answer<List<Sealed>> answer)) {
            HeldHost trainer = submission.trainer();
            pool.lost(trainer.name(), trainer.lease(), submission.work().place(), (ReplyV1.Loss<?>) reply);
            return Optional.empty();
        }
        if (answer.value().size() != wanted.size()) {
            lose(submission, NOT_OPENED);
            return Optional.empty();
        }
        return Optional.of(answer.value());
    }

    /** The checkpoints are those of the draw, and then with a codec the end weights. */
    private Inspection.Finding checkOpened(SubmissionV1 submission, Draw draw, List<Sealed> checkpoints) {
        List<Integer> starts = draw.openings();
        Inspection.Finding finding =
                starts.isEmpty() || areCommitted(checkpoints.subList(0, starts.size()), starts, submission)
                        ? Inspection.Finding.SOUND
                        : Inspection.Finding.MISSING;
        if (finding == Inspection.Finding.SOUND && checkpoints.size() > starts.size()) {
            Commitment commitment = submission.commitment();
            finding = tasks.askOwner(
                    submission.place(),
                    2 * submission.modelBytes(),
                    owner -> owner.checkEncoding(
                            checkpoints.get(starts.size()),
                            commitment.boundaries().get(submission.work().segments()),
                            commitment.end(),
                            submission.work(),
                            submission.start()));
        }
        if (finding == Inspection.Finding.MISSING) {
            lose(submission, NOT_OPENED);
            return finding;
        }
        for (Sealed checkpoint : checkpoints) {
            tasks.countUpload(submission.trainer(), checkpoint);
            tasks.leftovers().add(submission.work(), checkpoint);
        }
        return finding;
    }

    /** The drawn segments with their start states. */
    private Assignment stretches(SubmissionV1 submission, Draw draw, List<Sealed> checkpoints) {
        return new Assignment(
                terms.plan().dataset(),
                submission.work(),
                draw.ranges().stream()
                        .map(range -> new Stretch(
                                range,
                                range.from() == 0
                                        ? submission.start().sealed()
                                        : checkpoints.get(draw.openings().indexOf(range.from()))))
                        .toList());
    }

    private boolean areCommitted(List<Sealed> checkpoints, List<Integer> boundaries, SubmissionV1 submission) {
        List<Boundary> committed = boundaries.stream()
                .map(submission.commitment().boundaries()::get)
                .toList();
        return tasks.askOwner(
                submission.place(),
                submission.modelBytes() * checkpoints.size(),
                owner -> owner.checkOpening(checkpoints, committed, submission.start()));
    }

    /** Values that are not finite are either a cheat's or the job's own end, and only the referee can say which. */
    private VerdictV1 diverged(SubmissionV1 submission, Draw draw) {
        VerdictV1 verdict = replays.prove(submission, draw)
                .orElseGet(() -> new VerdictV1.FaultClaimed(submission.trainer().name(), DIVERGED));
        if (verdict instanceof VerdictV1.Accepted) {
            throw FailureType.JOB_FAULT.failure(submission.work().place() + ": " + DIVERGED);
        }
        return verdict;
    }

    private VerdictV1 convict(SubmissionV1 submission, String reason) {
        ShardRound work = submission.work();
        pool.convict(terms.key(), new Conviction(submission.trainer().name(), work.round(), work.shard(), reason));
        return new VerdictV1.Rejected();
    }
}
