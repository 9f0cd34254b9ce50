package dev.assay.store;

import java.util.function.Supplier;

/** Reads a blob that a host made. A host can build one that the store never finishes reading. */
public final class UntrustedBlob {
    private UntrustedBlob() {}

    /** Blames the blob only if it fails twice while the store is well, and otherwise throws the store's failure. */
    public static <T> T read(BlobStore store, Supplier<T> read, Supplier<T> unreadable) {
        try {
            return read.get();
        } catch (StoreUnavailableException first) {
            store.probe();
        }
        try {
            return read.get();
        } catch (StoreUnavailableException second) {
            store.probe();
            return unreadable.get();
        }
    }
}
