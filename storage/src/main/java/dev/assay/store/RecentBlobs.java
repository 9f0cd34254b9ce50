package dev.assay.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;

/** A store with the latest blobs in memory. Each is read within moments of being stored, and Kubo is slow to give it back. */
final class RecentBlobs implements BlobStore {
    private static final long MOST_BYTES = 32 << 20;

    private final BlobStore store;
    /** By the whole reference as the store gave it, so that no other id reads as these bytes. */
    private final Cache<BlobRef, ByteBuffer> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MOST_BYTES)
            .weigher((BlobRef blob, ByteBuffer bytes) -> bytes.capacity())
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    RecentBlobs(BlobStore store) {
        this.store = store;
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = recent.getIfPresent(blob);
        return bytes == null
                ? store.read(blob)
                : BlobContent.allocate(blob).put(bytes.duplicate()).flip();
    }

    /** Nobody may change the bytes afterwards. */
    @Override
    public BlobRef put(ByteBuffer bytes) {
        ByteBuffer kept = bytes.duplicate();
        BlobRef blob = store.put(bytes);
        recent.put(blob, kept);
        return blob;
    }

    /** Asks the store, and so does the next read. */
    @Override
    public boolean has(BlobRef blob) {
        recent.invalidate(blob);
        return store.has(blob);
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        recent.invalidateAll(blobs);
        store.free(blobs);
    }

    @Override
    public void reclaim() {
        store.reclaim();
    }

    @Override
    public Optional<KuboPeer> peer() {
        return store.peer();
    }
}
