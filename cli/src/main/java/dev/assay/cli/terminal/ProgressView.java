package dev.assay.cli.terminal;

import dev.assay.audit.text.ProgressText;
import dev.assay.audit.text.StatusText;
import dev.assay.client.console.Console;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;

/** Turns a series of statuses into lines, each said once. */
public final class ProgressView {
    // A job with idle hosts passes through this state too quickly for it to be worth a line.
    private static final int POLLS_BEFORE_WAITING_IS_SAID = 2;

    private int notesSeen;
    private int roundsSeen;
    private int pollsWaiting;
    private boolean estimated;
    private String lackingSaid = "";

    public void show(JobStatus status) {
        Effort estimate = status.estimate();
        if (estimate != null && !estimated) {
            estimated = true;
            Console.say("estimate: " + StatusText.effort(estimate));
        }
        for (JobStatus.Note note : status.notes()) {
            if (note.number() > notesSeen) {
                notesSeen = note.number();
                Console.say(StatusText.indented(note.text(), "  "));
            }
        }
        for (int round = roundsSeen + 1; round <= status.round(); round++) {
            Console.say(ProgressText.round(status, round));
        }
        roundsSeen = status.round();

        pollsWaiting = status.state().isWaiting() ? pollsWaiting + 1 : 0;
        String lacking = status.state() == JobState.AWAITING_FUNDS ? ProgressText.activity(status) : "";
        if (!lacking.isEmpty() && !lacking.equals(lackingSaid)) {
            Console.say(lacking);
        }
        lackingSaid = lacking;
        if (pollsWaiting == POLLS_BEFORE_WAITING_IS_SAID && lacking.isEmpty()) {
            Console.say(ProgressText.activity(status));
        }
        Console.flash(status.state().ended() ? "" : ProgressText.live(status));
    }
}
