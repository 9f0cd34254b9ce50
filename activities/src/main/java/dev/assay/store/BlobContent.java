package dev.assay.store;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.BlobRef;

/** The checks that every store makes of what it reads. */
public final class BlobContent {
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    private BlobContent() {}

    /** The reference's size as an array length. No store was ever given more than one array holds. */
    static int length(BlobRef blob) {
        if (blob.size() > LARGEST_ARRAY) {
            throw new BadBlobException(blob, "is said to have " + blob.size() + " bytes, more than any blob has");
        }
        return (int) blob.size();
    }

    static void requireLength(BlobRef blob, long found) {
        if (found != blob.size()) {
            String comparison = found < blob.size() ? "shorter" : "longer";
            throw new BadBlobException(blob, "is " + comparison + " than the stated " + blob.size() + " bytes");
        }
    }

    public static byte[] requireHash(BlobRef blob, byte[] bytes) {
        if (!Sha256.of(bytes).equals(blob.sha256())) {
            throw new BadBlobException(blob, "does not have the stated SHA-256");
        }
        return bytes;
    }
}
