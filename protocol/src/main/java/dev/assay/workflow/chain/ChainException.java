package dev.assay.workflow.chain;

/** A chain cannot be used as asked. The message never holds the endpoint's URL, which may have a key in it. */
public final class ChainException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean passing;

    private ChainException(String message, boolean passing) {
        super(message);
        this.passing = passing;
    }

    /** The same call may work later. */
    public static ChainException unavailable(String message) {
        return new ChainException(message, true);
    }

    /** Somebody has to change something first. */
    public static ChainException refused(String message) {
        return new ChainException(message, false);
    }

    public boolean isPassing() {
        return passing;
    }
}
