package dev.assay.orchestration.round;

import dev.assay.crypto.Sha256;
import dev.assay.orchestration.activity.HostActivities;
import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.owner.Inspection;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.LieBound;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Has a trainer sketch its checkpoints and open those that the drawn segments start from. Silence is no escape: the
 * commitment stands, and then all of it is replayed.
 */
final class Openings {
    private final Journal journal;
    private final Tasks tasks;
    private final Convictions convictions;

    Openings(Journal journal, Tasks tasks, Convictions convictions) {
        this.journal = journal;
        this.tasks = tasks;
        this.convictions = convictions;
    }

    /** Adds the draws by size to the even ones, and gets the checkpoints for them all. */
    Sample sample(CheckedResult result, Draw even) {
        Submission submission = result.submission();
        ShardRound work = submission.work();
        SegmentSizes sizes = measure(submission, even.sketchSeed());
        if (sizes == null) {
            return Sample.whole(result);
        }
        var bound = new LieBound(
                even.segments().size(), sizes, work.recipe().model().optimizer());
        Draw draw = bound.draw(even);
        List<Stretch> stretches = draw.segments().size() == work.segments() ? null : open(submission, draw);
        if (stretches == null) {
            return Sample.whole(result);
        }
        double codecLoss = work.recipe().coding() == null
                ? 0
                : submission.commitment().end().norm();
        return new Sample(
                submission.whole().with(stretches, even.sketchSeed()),
                sizes,
                sizes.complete() ? OptionalDouble.of(bound.hiddenMovement(codecLoss)) : OptionalDouble.empty());
    }

    private @Nullable SegmentSizes measure(Submission submission, Sha256 seed) {
        ShardRound work = submission.work();
        boolean encoded = work.recipe().coding() != null;
        HostActivities.Sketched sketched =
                answer(submission, tasks.sketch(submission, seed, encoded ? List.of(work.segments()) : List.of()));
        if (sketched == null
                || (encoded
                        && !isEncodedTruly(submission, sketched.checkpoints().get(0)))) {
            return null;
        }
        Sealed end = encoded
                ? sketched.checkpoints().get(0)
                : submission.commitment().upload();
        SegmentSizes sizes = tasks.owner()
                .ask(
                        submission.place(),
                        submission.modelBytes(),
                        owner -> owner.measureSegments(
                                sketched.sketches(),
                                work.withoutDefinition(),
                                submission.start(),
                                end,
                                submission.commitment().state()));
        if (sizes == null) {
            tasks.lost(submission, TaskLoss.Cause.FALSE_SKETCHES);
            journal.note(submission.replayedInFull(Suspicion.FALSE_SKETCHES));
        } else {
            received(submission, sketched.sketches().table());
        }
        return sizes;
    }

    /** The owner encodes the end weights again, as a replay of all segments would. */
    private boolean isEncodedTruly(Submission submission, Sealed endWeights) {
        Commitment commitment = submission.commitment();
        Boundary trained = commitment.boundaries().get(submission.work().segments());
        Inspection.Finding finding = tasks.owner()
                .ask(
                        submission.place(),
                        2 * submission.modelBytes(),
                        owner -> owner.checkEncoding(
                                endWeights, trained, commitment.end(), submission.work(), submission.start()));
        if (finding == Inspection.Finding.MISSING) {
            unopened(submission);
            return false;
        }
        received(submission, endWeights);
        if (finding == Inspection.Finding.BREACH) {
            throw convictions.convictTrainer(submission, Offence.of(Offence.Kind.FALSE_ENCODING));
        }
        return true;
    }

    private @Nullable List<Stretch> open(Submission submission, Draw draw) {
        List<Integer> wanted = draw.openings();
        List<Sealed> checkpoints = wanted.isEmpty() ? List.of() : answer(submission, tasks.open(submission, wanted));
        if (checkpoints == null) {
            return null;
        }
        long largest = Lease.largestCheckpoint(submission.modelBytes());
        if (checkpoints.size() != wanted.size()
                || checkpoints.stream().anyMatch(checkpoint -> checkpoint.blob().size() > largest)) {
            unopened(submission);
            return null;
        }
        for (Sealed checkpoint : checkpoints) {
            tasks.traffic().addUpload(submission.work(), submission.trainer(), checkpoint);
            tasks.spent().addOpened(submission.work(), checkpoint);
        }
        return draw.ranges().stream()
                .map(range -> {
                    Boundary start = submission.commitment().boundaries().get(range.from());
                    return range.from() == 0
                            ? new Stretch(range, submission.start().sealed())
                            : new Stretch(
                                    range,
                                    checkpoints.get(wanted.indexOf(range.from())),
                                    new Stretch.StateHashes(start.weights(), start.optimizer()));
                })
                .toList();
    }

    /** Has the owner read what a replay started from. If it is not what was committed to, the trainer loses its task. */
    boolean wereTrue(Submission submission, Assignment replayed) {
        List<Sealed> checkpoints =
                replayed.opened().stream().map(Stretch::start).toList();
        List<Boundary> committed = replayed.opened().stream()
                .map(stretch ->
                        submission.commitment().boundaries().get(stretch.range().from()))
                .toList();
        boolean hold = checkpoints.isEmpty()
                || tasks.owner()
                        .ask(
                                submission.place(),
                                submission.modelBytes() * checkpoints.size(),
                                owner -> owner.checkOpening(checkpoints, committed, submission.start()));
        if (!hold) {
            unopened(submission);
        }
        return hold;
    }

    private <T> @Nullable T answer(Submission submission, Reply<T> reply) {
        if (reply instanceof Reply.Answer<T> answer) {
            return answer.value();
        }
        tasks.lost(submission.trainer(), submission.work(), (Reply.Lost<?>) reply);
        journal.note(submission.replayedInFull(Suspicion.NOT_OPENED));
        return null;
    }

    private void unopened(Submission submission) {
        tasks.lost(submission, TaskLoss.Cause.NOT_OPENED);
        journal.note(submission.replayedInFull(Suspicion.NOT_OPENED));
    }

    private void received(Submission submission, Sealed blob) {
        tasks.traffic().addUpload(submission.work(), submission.trainer(), blob);
        tasks.spent().add(submission.work(), blob);
    }
}
