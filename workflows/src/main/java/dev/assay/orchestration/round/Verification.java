package dev.assay.orchestration.round;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one signed result through the protocol: check, draw, open, replay. */
final class Verification {
    static final String DIVERGED = "the loss diverged, and the model's values are no longer finite. "
            + "Lower training.optimizer.learningRate.";

    private static final String NOT_OPENED = "it did not open the checkpoints that it committed to";

    private final Terms terms;
    private final Journal journal;
    private final HostPool pool;
    private final Tasks tasks;
    private final Replays replays;

    Verification(Terms terms, Journal journal, HostPool pool, Tasks tasks, Replays replays) {
        this.terms = terms;
        this.journal = journal;
        this.pool = pool;
        this.tasks = tasks;
        this.replays = replays;
    }

    Verdict verify(Submission submission, Set<HostName> barred) {
        Verdict checked = unreplayed(submission);
        return checked instanceof Verdict.Accepted sound ? sample(submission, sound.draw(), barred) : checked;
    }

    /** For a result that another host's contradicts. */
    Verdict contested(Submission submission, Set<HostName> barred) {
        Verdict checked = unreplayed(submission);
        if (!(checked instanceof Verdict.Accepted sound)) {
            return checked;
        }
        return replays.prove(submission, sound.draw())
                .orElseGet(() -> inFull(submission, sound.draw(), "another host's result differs", barred));
    }

    /** Makes the checks that always apply, and the draw. What passes is accepted as unverified. */
    Verdict unreplayed(Submission submission) {
        Commitment commitment = submission.commitment();
        int segments = submission.work().segments();
        Coding coding = submission.work().recipe().coding();
        Optional<String> breach = coding == null
                ? Checks.commitment(commitment, segments, submission.start())
                : Checks.encodedCommitment(commitment, segments, submission.start());
        if (breach.isPresent()) {
            return convict(submission, breach.get());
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
                .map(why -> convict(submission, why))
                .orElseGet(() -> new Verdict.Accepted(submission, draw, Coverage.UNVERIFIED, List.of(), false));
    }

    /** Replays all of a result that stands out. */
    Verdict inFull(Submission submission, Draw draw, String why, Set<HostName> barred) {
        journal.note(submission.place() + " is replayed in full: " + why);
        return replays.check(submission, draw, replays.whole(submission), barred);
    }

    /** Drops the trainer of a result that cannot be used, without blaming it. */
    Verdict lose(Submission submission, String why) {
        HeldHost trainer = submission.trainer();
        var loss = new Reply.Loss<>(why, Reply.Cause.OTHER, submission.startedEpochMillis());
        pool.lost(trainer.name(), trainer.lease(), submission.work().place(), loss);
        return new Verdict.Rejected();
    }

    /** Has the drawn segments replayed, and whatever else the screen of segments calls for. */
    Verdict sample(Submission submission, Draw draw, Set<HostName> barred) {
        int segments = submission.work().segments();
        boolean screened = terms.job().verify().mode() != Verify.Mode.NONE
                && draw.segments().size() < segments;
        List<Integer> warmUp = screened ? Screens.warmUp(submission.commitment(), segments) : List.of();
        // Where nothing was drawn, a replay of the warm-up alone would pass for a sample.
        if ((screened && Screens.segments(submission.commitment(), segments).isPresent())
                || (draw.segments().isEmpty() && !warmUp.isEmpty())) {
            return inFull(submission, draw, Screens.OUTSIZED, barred);
        }
        return draw.segments().isEmpty()
                ? new Verdict.Accepted(submission, draw, Coverage.UNVERIFIED, List.of(), false)
                : openAndReplay(submission, draw.with(warmUp), barred);
    }

    private Verdict openAndReplay(Submission submission, Draw draw, Set<HostName> barred) {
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

    private Optional<List<Sealed>> open(Submission submission, List<Integer> wanted) {
        Reply<List<Sealed>> reply = wanted.isEmpty() ? new Reply.Answer<>(List.of()) : tasks.open(submission, wanted);
        if (!(reply instanceof Reply.Answer<List<Sealed>> answer)) {
            HeldHost trainer = submission.trainer();
            pool.lost(trainer.name(), trainer.lease(), submission.work().place(), (Reply.Loss<?>) reply);
            return Optional.empty();
        }
        if (answer.value().size() != wanted.size()) {
            lose(submission, NOT_OPENED);
            return Optional.empty();
        }
        return Optional.of(answer.value());
    }

    /** The checkpoints are those of the draw, and then with a codec the end weights. */
    private Inspection.Finding checkOpened(Submission submission, Draw draw, List<Sealed> checkpoints) {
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
    private Assignment stretches(Submission submission, Draw draw, List<Sealed> checkpoints) {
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

    private boolean areCommitted(List<Sealed> checkpoints, List<Integer> boundaries, Submission submission) {
        List<Boundary> committed = boundaries.stream()
                .map(submission.commitment().boundaries()::get)
                .toList();
        return tasks.askOwner(
                submission.place(),
                submission.modelBytes() * checkpoints.size(),
                owner -> owner.checkOpening(checkpoints, committed, submission.start()));
    }

    /** Values that are not finite are either a cheat's or the job's own end, and only the referee can say which. */
    private Verdict diverged(Submission submission, Draw draw) {
        Verdict verdict = replays.prove(submission, draw)
                .orElseGet(() -> new Verdict.FaultClaimed(submission.trainer().name(), DIVERGED));
        if (verdict instanceof Verdict.Accepted) {
            throw FailureType.JOB_FAULT.failure(submission.work().place() + ": " + DIVERGED);
        }
        return verdict;
    }

    private Verdict convict(Submission submission, String reason) {
        ShardRound work = submission.work();
        pool.convict(terms.key(), new Conviction(submission.trainer().name(), work.round(), work.shard(), reason));
        return new Verdict.Rejected();
    }
}
