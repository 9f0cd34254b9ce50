package dev.assay.workflow.event;

import dev.assay.workflow.message.Text;
import org.jspecify.annotations.Nullable;

/**
 * Why a task gave no usable result. None of it is proof of cheating.
 *
 * @param said the host's own report, as the history has it
 */
public record TaskLoss(Cause cause, @Nullable String said) {
    public static final TaskLoss DIVERGED = of(Cause.DIVERGED);

    public enum Cause {
        NOT_PICKED_UP,
        SILENCE,
        DEADLINE,
        MALFORMED,
        ERROR,
        /** The host blames the job itself. */
        CLAIMED_FAULT,
        DIVERGED,
        UPLOAD_MISSING,
        UPLOAD_GONE,
        NOT_OPENED,
        FALSE_SKETCHES,
        UNDECIDED
    }

    public static TaskLoss of(Cause cause) {
        return new TaskLoss(cause, null);
    }

    public boolean claimsFault() {
        return cause == Cause.CLAIMED_FAULT;
    }

    /** With the report cut to one line, since a status has to hold many of them. */
    public TaskLoss brief() {
        return said == null ? this : new TaskLoss(cause, Text.harmless(said));
    }

    public String words() {
        return switch (cause) {
            case NOT_PICKED_UP -> "it did not pick the task up";
            case SILENCE -> "its heartbeats stopped";
            case DEADLINE -> "it missed its deadline";
            case MALFORMED -> "its reply was malformed";
            case ERROR, CLAIMED_FAULT -> "it reported: " + Text.passage(said);
            case DIVERGED ->
                "the loss diverged, and the model's values are no longer finite. Lower training.optimizer.learningRate.";
            case UPLOAD_MISSING -> "its upload is missing or damaged";
            case UPLOAD_GONE -> "its upload is gone from the store";
            case FALSE_SKETCHES -> "its sketches are missing or false";
            case UNDECIDED -> "both sides of a dispute agreed on a state that the referee cannot run";
            case NOT_OPENED -> "it did not open the checkpoints that it committed to";
        };
    }
}
