package dev.assay.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.crypto.WrappedKey;
import dev.assay.tensor.Buffers;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The store as one identity sees it. Whatever goes in is encrypted under a key of its own and bound to its purpose, so a
 * blob that was read for one purpose is no blob of another, even if whoever named it knows that one's key.
 */
public final class Vault {
    private static final int RECORD_VERSION = 1;

    private final BlobStore store;
    private final Identity identity;

    private record Envelope(int version, JsonNode content) {}

    /** No reference vouches for a named record, and anyone can encrypt to a public key, so it is signed. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Signed(WrappedKey key, byte[] ciphertext, Signature signature) {}

    public Vault(BlobStore store, Identity identity) {
        this.store = store;
        this.identity = identity;
    }

    public KeyedBlob put(byte[] plaintext) {
        return put(List.of(ByteBuffer.wrap(plaintext)), "");
    }

    private KeyedBlob put(List<ByteBuffer> parts, String purpose) {
        DataKey key = DataKey.generate();
        ByteBuffer ciphertext = BlobContent.allocate(DataKey.maxCiphertextBytes(Buffers.size(parts)));
        key.encrypt(parts, purpose, ciphertext);
        return new KeyedBlob(store.put(ciphertext.flip()), key.reveal(), purpose);
    }

    public byte[] get(KeyedBlob keyed) {
        return Buffers.toArray(read(keyed));
    }

    /** The plaintext, little-endian, in a buffer of the caller's own. A large one is not on the heap. */
    public ByteBuffer read(KeyedBlob keyed) {
        return DataKey.fromRevealed(keyed.key()).decryptInPlace(store.read(keyed.blob()), keyed.purpose());
    }

    public ByteBuffer read(Sealed sealed, String purpose) {
        return read(unlock(sealed, purpose));
    }

    /** As {@link BlobStore#free}. What a host named is safe to free only once it has been read for that host's task. */
    public void free(Collection<BlobRef> blobs) {
        store.free(blobs);
    }

    /** Whether the blob is there and was encrypted for this purpose, by its first bytes alone. */
    public boolean isFor(Sealed sealed, String purpose) {
        try {
            return identity.unwrap(sealed.key(), purpose).fits(store.head(sealed.blob(), DataKey.HEAD_BYTES), purpose);
        } catch (BadBlobException | CryptoException e) {
            return false;
        }
    }

    /** As {@link BlobStore#reclaim}. */
    public void reclaim() {
        store.reclaim();
    }

    public boolean has(BlobRef blob) {
        return store.has(blob);
    }

    /** Stores bytes for one reader, who has to name the same purpose. */
    public Sealed seal(byte[] plaintext, PublicIdentity reader, String purpose) {
        return seal(List.of(ByteBuffer.wrap(plaintext)), reader, purpose);
    }

    /** The same for the parts' remaining bytes, one after the other. Their positions stay. */
    public Sealed seal(List<ByteBuffer> parts, PublicIdentity reader, String purpose) {
        KeyedBlob keyed = put(parts, purpose);
        return new Sealed(keyed.blob(), reader.wrap(DataKey.fromRevealed(keyed.key()), purpose));
    }

    /** Stores bytes for this identity itself. */
    public Sealed seal(byte[] plaintext, String purpose) {
        return seal(plaintext, identity.publicIdentity(), purpose);
    }

    public Sealed seal(List<ByteBuffer> parts, String purpose) {
        return seal(parts, identity.publicIdentity(), purpose);
    }

    /** Unwraps the key of a blob that was sealed to this identity, so that it can be read or passed on. */
    public KeyedBlob unlock(Sealed sealed, String purpose) {
        return new KeyedBlob(
                sealed.blob(), identity.unwrap(sealed.key(), purpose).reveal(), purpose);
    }

    public byte[] open(Sealed sealed, String purpose) {
        return get(unlock(sealed, purpose));
    }

    /** Stores a JSON document for this identity itself, under the version of its format. */
    public Sealed storeRecord(Object content) {
        return seal(pack(content), Purpose.RECORDS);
    }

    public <T> T loadRecord(Sealed sealed, Class<T> type) {
        return unpack(open(sealed, Purpose.RECORDS), type);
    }

    /** Stores a JSON document that this identity can find by its name alone, as {@link NamedBlobs#keep} does. */
    public void keepRecord(String name, String version, Object content) {
        DataKey key = DataKey.generate();
        byte[] ciphertext = key.encrypt(pack(content));
        Signed signed = new Signed(
                identity.publicIdentity().wrap(key, Purpose.RECORDS),
                ciphertext,
                identity.sign(statement(name, ciphertext)));
        store.named().ifPresent(named -> named.keep(hashed(name), version, Json.bytes(signed)));
    }

    public <T> Optional<T> keptRecord(String name, Class<T> type) {
        return store.named().flatMap(named -> named.latest(hashed(name))).map(bytes -> {
            Signed signed = Json.parse(bytes, Signed.class);
            identity.publicIdentity().verify(statement(name, signed.ciphertext), signed.signature);
            return unpack(identity.unwrap(signed.key, Purpose.RECORDS).decrypt(signed.ciphertext), type);
        });
    }

    /** Owners may share a store. */
    private String hashed(String name) {
        return Statement.of("assay/record-name/1")
                .hash(identity.publicIdentity().fingerprint())
                .text(name)
                .sha256()
                .hex();
    }

    private static Statement statement(String name, byte[] ciphertext) {
        return Statement.of("assay/named-record/1").text(name).hash(Sha256.of(ciphertext));
    }

    private static byte[] pack(Object content) {
        return Json.bytes(new Envelope(RECORD_VERSION, Json.MAPPER.valueToTree(content)));
    }

    private static <T> T unpack(byte[] packed, Class<T> type) {
        Envelope envelope = Json.parse(packed, Envelope.class);
        if (envelope.version != RECORD_VERSION) {
            throw new IllegalStateException(
                    "a newer Assay wrote this record, in format " + envelope.version + ". Upgrade this one.");
        }
        return Json.MAPPER.convertValue(envelope.content, type);
    }
}
