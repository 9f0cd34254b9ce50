package dev.assay.store;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.workflow.blob.BlobRef;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;

/** A store with the latest blobs in memory. Each is read within moments of being stored, and Kubo is slow to give it back. */
final class RecentBlobs extends ForwardingStore {
    private static final long MOST_BYTES = 32 << 20;

    /** By the whole reference as the store gave it, so that no other id reads as these bytes. */
    private final Cache<BlobRef, ByteBuffer> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(MOST_BYTES)
            .weigher((BlobRef blob, ByteBuffer bytes) -> bytes.capacity())
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    RecentBlobs(BlobStore store) {
        super(store);
    }

    @Override
    public ByteBuffer read(BlobRef blob) {
        ByteBuffer bytes = recent.getIfPresent(blob);
        return bytes == null
                ? super.read(blob)
                : BlobContent.allocate(blob).put(bytes.duplicate()).flip();
    }

    /** Nobody may change the bytes afterwards. */
    @Override
    public BlobRef put(ByteBuffer bytes) {
        ByteBuffer kept = bytes.duplicate();
        BlobRef blob = super.put(bytes);
        recent.put(blob, kept);
        return blob;
    }

    /** Asks the store, and so does the next read. */
    @Override
    public boolean has(BlobRef blob) {
        recent.invalidate(blob);
        return super.has(blob);
    }

    @Override
    public void free(Collection<BlobRef> blobs) {
        recent.invalidateAll(blobs);
        super.free(blobs);
    }
}
