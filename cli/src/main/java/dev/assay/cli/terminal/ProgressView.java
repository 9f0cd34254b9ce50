package dev.assay.cli.terminal;

import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.util.Locale;

/** Turns a series of statuses into lines, each said once. */
public final class ProgressView {
    // A job with idle hosts passes through this state too quickly for it to be worth a line.
    private static final int POLLS_BEFORE_WAITING_IS_SAID = 2;

    private int notesSeen;
    private int roundsSeen;
    private int pollsWaiting;
    private boolean estimated;

    public void show(JobStatus status) {
        JobStatus.Estimate estimate = status.estimate();
        if (estimate != null && !estimated) {
            estimated = true;
            Console.say(String.format(
                    Locale.ROOT, "estimate: %.3g TFLOP, about %.0f s", estimate.tflops(), estimate.seconds()));
        }
        for (JobStatus.Note note : status.notes()) {
            if (note.number() > notesSeen) {
                notesSeen = note.number();
                Console.say(StatusText.indented(note.text(), "  "));
            }
        }
        status.rounds().stream()
                .skip(roundsSeen)
                .forEach(round -> Console.say(StatusText.round(round, status.plannedRounds())));
        roundsSeen = status.round();

        pollsWaiting = status.state() == JobState.AWAITING_HOSTS ? pollsWaiting + 1 : 0;
        if (pollsWaiting == POLLS_BEFORE_WAITING_IS_SAID) {
            Console.say(StatusText.activity(status));
        }
        Console.flash(status.state().ended() ? "" : StatusText.activity(status));
    }
}
