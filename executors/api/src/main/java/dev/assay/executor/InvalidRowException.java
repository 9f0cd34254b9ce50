package dev.assay.executor;

/** A model cannot take one of the owner's rows. The message holds nothing of the row. */
public final class InvalidRowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean heldOut;
    private final int index;

    /** The index counts from 0 among the training rows, or among those that are held out. */
    public InvalidRowException(boolean heldOut, int index, String problem) {
        super(problem);
        this.heldOut = heldOut;
        this.index = index;
    }

    public boolean heldOut() {
        return heldOut;
    }

    public int index() {
        return index;
    }
}
