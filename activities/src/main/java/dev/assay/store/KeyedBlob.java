package dev.assay.store;

import dev.assay.crypto.DataKey;
import dev.assay.workflow.blob.BlobRef;

/**
 * An encrypted blob with its key in the clear. It belongs only in memory, or inside a document that is itself sealed.
 *
 * @param key as {@link DataKey#reveal} gives it
 */
public record KeyedBlob(BlobRef blob, String key) {
    @Override
    public String toString() {
        return "KeyedBlob[" + blob.id() + "]";
    }
}
