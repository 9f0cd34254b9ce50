package dev.assay.store;

import dev.assay.tensor.Buffers;
import dev.assay.workflow.blob.BlobRef;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;

/** Bytes by reference. Safe for several threads and processes at once. */
public interface BlobStore {
    /**
     * Opens the store at a location: the URL of a Kubo node's RPC API, that of a {@link StoreService}, or a folder.
     *
     * @throws IllegalArgumentException if the location is none of those
     */
    static BlobStore open(String location) {
        if (location.matches("(?i)https?://.*")) {
            return new KuboStore(URI.create(location));
        }
        if (!location.matches("(?i)[a-z][a-z0-9+.-]*://.*")) {
            return new DirectoryStore(Path.of(location));
        }
        return StoreService.at(location)
                .orElseThrow(() -> new IllegalArgumentException("no store has that scheme"))
                .opener()
                .apply(location);
    }

    /**
     * Stores the remaining bytes so that they outlive a kill of any process. The buffer's position stays.
     *
     * @throws StoreUnavailableException if the store cannot be reached or cannot take them
     */
    BlobRef put(ByteBuffer bytes);

    default BlobRef put(byte[] bytes) {
        return put(ByteBuffer.wrap(bytes));
    }

    /**
     * Returns exactly the bytes that the reference's id names, checked by length and hash, within a bounded time, in a
     * buffer that the caller may overwrite. It never reads more than the reference's size, so a caller bounds that size
     * first where a host chose it.
     *
     * @throws BadBlobException if the store answers, but not with those bytes
     * @throws StoreUnavailableException if the store does not answer
     */
    ByteBuffer read(BlobRef blob);

    /** As {@link #read}, for a blob that is known to be small. */
    default byte[] get(BlobRef blob) {
        return Buffers.toArray(read(blob));
    }

    /**
     * The first bytes under the reference's id, up to so many. Nothing vouches for them.
     *
     * @throws BadBlobException if there is no such blob
     */
    byte[] head(BlobRef blob, int most);

    /** Whether the store keeps something under the reference's id, without reading it through. */
    boolean has(BlobRef blob);

    /**
     * Stops keeping whatever has these ids, and passes over those that it does not keep. The disk space comes back soon.
     *
     * @throws StoreUnavailableException if the store does not answer
     */
    void free(Collection<BlobRef> blobs);

    /** Returns only if the store takes a blob now, and otherwise throws {@link StoreUnavailableException}. */
    default void probe() {
        put(new byte[] {0});
    }

    /** Returns once the space of all that was freed is back. Most stores give it back at once. */
    default void reclaim() {}

    /** Missing from a host's view of the store. */
    default Optional<NamedBlobs> named() {
        return Optional.empty();
    }

    /** The store as a node of IPFS, if it is one. Only then can it publish, or deal with a host's own node. */
    default Optional<KuboPeer> peer() {
        return Optional.empty();
    }

    /** Present if hosts can be let in to the store itself. */
    default Optional<DirectAccess> direct() {
        return Optional.empty();
    }

    /** The store for a process that reads blobs within moments of storing them. A folder's files are in the system's cache anyway. */
    default BlobStore keepingRecent() {
        return this;
    }
}
