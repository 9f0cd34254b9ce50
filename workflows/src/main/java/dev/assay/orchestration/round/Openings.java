package dev.assay.orchestration.round;

import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.ArrayList;
import java.util.List;

/** Has a trainer hand over the checkpoints that the drawn segments start from, and holds them against its commitment. */
final class Openings {
    private final Journal journal;
    private final Tasks tasks;
    private final Convictions convictions;

    Openings(Journal journal, Tasks tasks, Convictions convictions) {
        this.journal = journal;
        this.tasks = tasks;
        this.convictions = convictions;
    }

    /** Returns what to replay. Silence is no escape: the commitment stands, and then all of it is replayed. */
    Assignment open(Submission submission, Draw draw) throws Rejection {
        ShardRound work = submission.work();
        List<Integer> wanted = new ArrayList<>(draw.openings());
        // The owner encodes the end weights again, unless a replay of all segments does.
        if (work.recipe().coding() != null && draw.segments().size() < work.segments()) {
            wanted.add(work.segments());
        }
        Reply<List<Sealed>> reply = wanted.isEmpty() ? new Reply.Answer<>(List.of()) : tasks.open(submission, wanted);
        if (!(reply instanceof Reply.Answer<List<Sealed>> answer)) {
            tasks.lost(submission.trainer(), work, (Reply.Lost<?>) reply);
            return unopened(submission);
        }
        List<Sealed> checkpoints = answer.value();
        Inspection.Finding finding = checkpoints.size() == wanted.size()
                ? inspect(submission, draw.openings(), checkpoints)
                : Inspection.Finding.MISSING;
        if (finding == Inspection.Finding.MISSING) {
            tasks.lost(submission, TaskLoss.Cause.NOT_OPENED);
            return unopened(submission);
        }
        for (Sealed checkpoint : checkpoints) {
            tasks.countUpload(submission.trainer(), checkpoint);
            tasks.spent().add(work, checkpoint);
        }
        if (finding == Inspection.Finding.BREACH) {
            throw convictions.convictTrainer(submission, Offence.of(Offence.Kind.FALSE_ENCODING));
        }
        List<Stretch> stretches = draw.ranges().stream()
                .map(range -> new Stretch(
                        range,
                        range.from() == 0
                                ? submission.start().sealed()
                                : checkpoints.get(wanted.indexOf(range.from()))))
                .toList();
        return new Assignment(submission.whole().dataset(), work, stretches);
    }

    private Assignment unopened(Submission submission) {
        journal.note(submission.replayedInFull(Suspicion.NOT_OPENED));
        return submission.whole();
    }

    /** The checkpoints are those at the starts, and then with a codec the end weights. */
    private Inspection.Finding inspect(Submission submission, List<Integer> starts, List<Sealed> checkpoints) {
        Commitment commitment = submission.commitment();
        List<Boundary> committed =
                starts.stream().map(commitment.boundaries()::get).toList();
        if (!starts.isEmpty()
                && !tasks.askOwner(
                        submission.place(),
                        submission.modelBytes() * starts.size(),
                        owner -> owner.checkOpening(
                                checkpoints.subList(0, starts.size()), committed, submission.start()))) {
            return Inspection.Finding.MISSING;
        }
        if (checkpoints.size() == starts.size()) {
            return Inspection.Finding.SOUND;
        }
        Boundary trained = commitment.boundaries().get(submission.work().segments());
        return tasks.askOwner(
                submission.place(),
                2 * submission.modelBytes(),
                owner -> owner.checkEncoding(
                        checkpoints.get(starts.size()),
                        trained,
                        commitment.end(),
                        submission.work(),
                        submission.start()));
    }
}
