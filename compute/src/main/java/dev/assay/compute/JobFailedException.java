package dev.assay.compute;

import dev.assay.store.BadBlobException;
import org.jspecify.annotations.Nullable;

/** A job cannot go on as it is, and another try would fail alike. The message is for the job's owner. */
public final class JobFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The workflows act on each kind in their own way. */
    public enum Kind {
        /** The job's input is wrong. */
        INVALID_JOB,
        /** The model or the data fails wherever it runs. */
        JOB_FAULT,
        /** The weights that a round starts from are gone from the store. */
        WEIGHTS_LOST;

        public JobFailedException because(@Nullable String message) {
            return new JobFailedException(this, message);
        }
    }

    private final Kind kind;

    private JobFailedException(Kind kind, @Nullable String message) {
        super(message);
        this.kind = kind;
    }

    public static JobFailedException dataLost(BadBlobException cause) {
        return Kind.JOB_FAULT.because("the store has lost some of the packed data (" + cause.getMessage()
                + "). Run the job again with --repack.");
    }

    public Kind kind() {
        return kind;
    }
}
