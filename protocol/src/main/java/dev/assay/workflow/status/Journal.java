package dev.assay.workflow.status;

import dev.assay.workflow.event.Event;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.verification.Conviction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What has happened in a job besides training. A rollback does not undo it. */
public final class Journal {
    private static final int NOTES_KEPT = 50;

    private final List<Conviction> convictions;
    private final List<JobStatus.Note> notes;
    private int reassignments;
    private int rollbacks;
    private int attempts;
    private final List<HostName> suspects;
    private int reviewedRounds;

    /** The journal as it is carried into the next run. */
    public record Saved(
            List<Conviction> convictions,
            List<JobStatus.Note> notes,
            int reassignments,
            int rollbacks,
            int attempts,
            List<HostName> suspects,
            int reviewedRounds) {
        public static final Saved EMPTY = new Saved(List.of(), List.of(), 0, 0, 0, List.of(), 0);
    }

    public Journal(Saved saved) {
        convictions = new ArrayList<>(saved.convictions());
        notes = new ArrayList<>(saved.notes());
        reassignments = saved.reassignments();
        rollbacks = saved.rollbacks();
        attempts = saved.attempts();
        suspects = new ArrayList<>(saved.suspects());
        reviewedRounds = saved.reviewedRounds();
    }

    public Saved save() {
        return new Saved(
                List.copyOf(convictions),
                List.copyOf(notes),
                reassignments,
                rollbacks,
                attempts,
                List.copyOf(suspects),
                reviewedRounds);
    }

    public void note(Event event) {
        notes.add(new JobStatus.Note(notesTaken() + 1, event.words(), event));
        if (notes.size() > NOTES_KEPT) {
            notes.remove(0);
        }
    }

    public int notesTaken() {
        return notes.isEmpty() ? 0 : notes.get(notes.size() - 1).number();
    }

    public int nextAttempt() {
        return ++attempts;
    }

    /** For those that a group of shards has counted. */
    public void skipAttempts(int last) {
        attempts = Math.max(attempts, last);
    }

    public void reassigned(Event.Reassigned move) {
        reassignments++;
        note(move);
    }

    public void rolledBack(Event.RolledBack undoing) {
        rollbacks++;
        note(undoing);
    }

    public void convicted(Conviction conviction) {
        convictions.add(conviction);
        suspect(conviction.host());
        note(new Event.Convicted(conviction));
    }

    public boolean isConvicted(HostName host) {
        return convictions.stream().anyMatch(conviction -> conviction.host().equals(host));
    }

    /** Queues a host, convicted here or in another job, for its earlier work to be checked again. */
    public void suspect(HostName host) {
        suspects.add(host);
    }

    public Optional<HostName> nextSuspect() {
        return suspects.stream().findFirst();
    }

    /** How far the review of the next suspect has come. It may take more than one run. */
    public int reviewedRounds() {
        return reviewedRounds;
    }

    public void reviewedThrough(int round) {
        reviewedRounds = round;
    }

    public void reviewedSuspect() {
        suspects.remove(0);
        reviewedRounds = 0;
    }
}
