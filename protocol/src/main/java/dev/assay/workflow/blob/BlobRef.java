package dev.assay.workflow.blob;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Sha256;
import java.util.regex.Pattern;

/**
 * Some bytes in the store.
 *
 * @param id the store's own name for them: a CID, or the SHA-256 in a directory
 */
public record BlobRef(String id, long size, Sha256 sha256) {
    // Hosts choose ids, and an id becomes a file name or part of a URL.
    private static final Pattern ID = Pattern.compile("[a-z0-9]{32,100}");

    public BlobRef {
        requireNonNull(sha256, "sha256");
        if (id == null || !ID.matcher(id).matches() || size < 0) {
            throw new IllegalArgumentException("not a reference to a blob");
        }
    }
}
