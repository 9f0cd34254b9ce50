package dev.assay.dataset;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import java.time.Duration;

/** Decrypted chunks, in memory only. */
public final class ChunkCache {
    private static final long STREAMING_BYTES = 32 << 20;
    private final Vault vault;
    private final Cache<BlobRef, Chunk> chunks;

    /** Fills up to a quarter of the heap, for a reader that would otherwise go to the store every round. */
    public ChunkCache(Vault vault) {
        this(vault, Long.MAX_VALUE);
    }

    private ChunkCache(Vault vault, long mostBytes) {
        this.vault = vault;
        this.chunks = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(Math.min(mostBytes, Runtime.getRuntime().maxMemory() / 4))
                .weigher((BlobRef blob, Chunk chunk) -> chunk.size())
                .expireAfterAccess(Duration.ofHours(1))
                .build();
    }

    /** Holds little, whatever the dataset's size: for a reader that has a cache on disk, or reads only once. */
    public static ChunkCache streaming(Vault vault) {
        return new ChunkCache(vault, STREAMING_BYTES);
    }

    public Chunk get(KeyedBlob keyed) {
        Chunk chunk = chunks.getIfPresent(keyed.blob());
        if (chunk == null) {
            chunk = new Chunk(vault.get(keyed));
            chunks.put(keyed.blob(), chunk);
        }
        return chunk;
    }

    public void clear() {
        chunks.invalidateAll();
    }
}
