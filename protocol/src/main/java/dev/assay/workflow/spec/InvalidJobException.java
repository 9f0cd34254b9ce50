package dev.assay.workflow.spec;

import dev.assay.workflow.message.Text;

/** A mistake in a job. The message starts with its place. */
public final class InvalidJobException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String place;

    public InvalidJobException(String place, String problem) {
        super(place.isEmpty() ? problem : Text.harmless(place) + ": " + problem);
        this.place = place;
    }

    /** The path of keys, such as {@code training.optimizer.type}; empty for the job as a whole. */
    public String place() {
        return place;
    }
}
