package dev.assay.store;

import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Sealed;

/** The store as one identity sees it. Whatever goes in is encrypted under a key of its own. */
public final class Vault {
    private final BlobStore store;
    private final Identity identity;

    public Vault(BlobStore store, Identity identity) {
        this.store = store;
        this.identity = identity;
    }

    public KeyedBlob put(byte[] plaintext) {
        DataKey key = DataKey.generate();
        return new KeyedBlob(store.put(key.encrypt(plaintext)), key.reveal());
    }

    public byte[] get(KeyedBlob keyed) {
        return DataKey.fromRevealed(keyed.key()).decrypt(store.get(keyed.blob()));
    }

    public boolean has(BlobRef blob) {
        return store.has(blob);
    }

    /** Stores bytes for one reader, who has to name the same purpose. */
    public Sealed seal(byte[] plaintext, PublicIdentity reader, String purpose) {
        KeyedBlob keyed = put(plaintext);
        return new Sealed(keyed.blob(), reader.wrap(DataKey.fromRevealed(keyed.key()), purpose));
    }

    /** Stores bytes for this identity itself. */
    public Sealed seal(byte[] plaintext, String purpose) {
        return seal(plaintext, identity.publicIdentity(), purpose);
    }

    /** Unwraps the key of a blob that was sealed to this identity, so that it can be read or passed on. */
    public KeyedBlob unlock(Sealed sealed, String purpose) {
        return new KeyedBlob(
                sealed.blob(), identity.unwrap(sealed.key(), purpose).reveal());
    }

    public byte[] open(Sealed sealed, String purpose) {
        return get(unlock(sealed, purpose));
    }
}
