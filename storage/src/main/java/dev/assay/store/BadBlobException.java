package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;

/** A blob is missing, or is not what its reference says. Asking again will not help. */
public final class BadBlobException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadBlobException(BlobRef blob, String problem) {
        super("blob " + blob.id() + " " + problem);
    }
}
