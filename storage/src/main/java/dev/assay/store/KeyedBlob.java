package dev.assay.store;

import dev.assay.crypto.DataKey;
import dev.assay.workflow.blob.BlobRef;

/**
 * An encrypted blob with its key in the clear. It belongs only in memory, or inside a document that is itself sealed.
 *
 * @param key as {@link DataKey#reveal} gives it
 * @param purpose what it was encrypted for, which a reader must name; empty for rows
 */
public record KeyedBlob(BlobRef blob, String key, String purpose) {
    @Override
    public String toString() {
        return "KeyedBlob[" + blob.id() + "]";
    }
}
