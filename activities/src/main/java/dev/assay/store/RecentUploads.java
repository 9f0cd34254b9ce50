package dev.assay.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;

/** A store with the latest uploads in memory. Each is inspected at once, and Kubo is slow to give it back. */
public final class RecentUploads implements BlobStore {
    private static final long MOST_BYTES = 32 << 20;

    private final BlobStore store;

    /** By the whole reference as the store gave it, so that no other id reads as these bytes. */
    private final Cache<BlobRef, ByteBuffer> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MOST_BYTES)
            .weigher((BlobRef blob, ByteBuffer bytes) -> bytes.capacity())
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    public RecentUploads(BlobStore store) {
        this.store = store;
    }

    /** Takes bytes that were just stored under this reference, and that nobody changes. */
    public void remember(BlobRef blob, ByteBuffer bytes) {
        recent.put(blob, bytes);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = recent.getIfPresent(blob);
        return bytes == null
                ? store.read(blob)
                : BlobContent.allocate(blob).put(bytes.duplicate()).flip();
    }

    @Override
    public BlobRef put(ByteBuffer bytes) {
        return store.put(bytes);
    }

    @Override
    public boolean has(BlobRef blob) {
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
}
