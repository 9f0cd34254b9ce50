package dev.assay.store;

import dev.assay.workflow.blob.BlobRef;

/** Bytes by reference. Safe for several threads and processes at once. */
public interface BlobStore {
    /**
     * Stores the bytes so that they outlive a kill of any process.
     *
     * @throws StoreUnavailableException if the store cannot be reached or cannot take them
     */
    BlobRef put(byte[] bytes);

    /**
     * Returns exactly the bytes that the reference describes, checked by length and hash, within a bounded time. It
     * never reads more than the reference's size, so a caller bounds that size first where a host chose it.
     *
     * @throws BadBlobException if the store answers, but not with those bytes
     * @throws StoreUnavailableException if the store does not answer
     */
    byte[] get(BlobRef blob);

    /** Whether the store has something under the reference's id, without reading it through. */
    boolean has(BlobRef blob);
}
