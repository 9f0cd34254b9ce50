package dev.assay.orchestration.protocol1;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Conviction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What has happened in a job besides training. A rollback does not undo it. */
final class JournalV1 {
    private static final int NOTES_KEPT = 50;

    private final List<Conviction> convictions;
    private final List<JobStatus.Note> notes;
    private int reassignments;
    private int rollbacks;
    private int attempts;
    private final List<HostName> suspects;
    private int reviewedRounds;

    /** The journal as it is carried into the next run. */
    record Saved(
            List<Conviction> convictions,
            List<JobStatus.Note> notes,
            int reassignments,
            int rollbacks,
            int attempts,
            List<HostName> suspects,
            int reviewedRounds) {
        public static final Saved EMPTY = new Saved(List.of(), List.of(), 0, 0, 0, List.of(), 0);
    }

    JournalV1(Saved saved) {
        convictions = new ArrayList<>(saved.convictions());
        notes = new ArrayList<>(saved.notes());
        reassignments = saved.reassignments();
        rollbacks = saved.rollbacks();
        attempts = saved.attempts();
        suspects = new ArrayList<>(saved.suspects());
        reviewedRounds = saved.reviewedRounds();
    }

    Saved save() {
        return new Saved(
                List.copyOf(convictions),
                List.copyOf(notes),
                reassignments,
                rollbacks,
                attempts,
                List.copyOf(suspects),
                reviewedRounds);
    }

    void note(String text) {
        notes.add(new JobStatus.Note(notesTaken() + 1, text));
        if (notes.size() > NOTES_KEPT) {
            notes.remove(0);
        }
    }

    int notesTaken() {
        return notes.isEmpty() ? 0 : notes.get(notes.size() - 1).number();
    }

    int nextAttempt() {
        return ++attempts;
    }

    void reassigned(String place, HostName from, HostName to) {
        reassignments++;
        note(place + " is reassigned from " + from + " to " + to);
    }

    void rolledBack(int round, String why) {
        rollbacks++;
        note("going back to the start of round " + round + ": " + why);
    }

    void convicted(Conviction conviction) {
        convictions.add(conviction);
        suspect(conviction.host());
        note(conviction.host() + " is convicted in round " + conviction.round() + ", shard " + conviction.shard() + ": "
                + conviction.reason());
    }

    boolean isConvicted(HostName host) {
        return convictions.stream().anyMatch(conviction -> conviction.host().equals(host));
    }

    /** Queues a host, convicted here or in another job, for its earlier work to be checked again. */
    void suspect(HostName host) {
        suspects.add(host);
    }

    Optional<HostName> nextSuspect() {
        return suspects.stream().findFirst();
    }

    /** How far the review of the next suspect has come. It may take more than one run. */
    int reviewedRounds() {
        return reviewedRounds;
    }

    void reviewedThrough(int round) {
        reviewedRounds = round;
    }

    void reviewedSuspect() {
        suspects.remove(0);
        reviewedRounds = 0;
    }
}
