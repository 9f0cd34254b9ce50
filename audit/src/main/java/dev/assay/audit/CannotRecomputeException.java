package dev.assay.audit;

/** The job, the data or this machine does not allow training again. That says nothing against the evidence. */
public final class CannotRecomputeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CannotRecomputeException(String message) {
        super(message);
    }
}
