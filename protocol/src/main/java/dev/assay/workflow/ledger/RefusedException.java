package dev.assay.workflow.ledger;

/** Credits cannot be moved as asked, and nothing has changed. */
public final class RefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RefusedException(String message) {
        super(message);
    }
}
