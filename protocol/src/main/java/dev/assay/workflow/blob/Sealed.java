package dev.assay.workflow.blob;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.WrappedKey;

/** An encrypted blob, with its key wrapped to the one identity that may read it. */
public record Sealed(BlobRef blob, WrappedKey key) {
    public Sealed {
        requireNonNull(blob, "blob");
        requireNonNull(key, "key");
    }
}
