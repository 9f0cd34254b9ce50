package dev.assay.dataset;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Decrypted chunks, in memory only, so that a shard is fetched once and not every round. */
public final class ChunkCache {
    private final Vault vault;
    private final AtomicLong fetchedBytes = new AtomicLong();
    private final Cache<BlobRef, Chunk> chunks = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(Runtime.getRuntime().maxMemory() / 4)
            .weigher((BlobRef blob, Chunk chunk) -> chunk.size())
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    public ChunkCache(Vault vault) {
        this.vault = vault;
    }

    public Chunk get(KeyedBlob keyed) {
        Chunk chunk = chunks.getIfPresent(keyed.blob());
        if (chunk == null) {
            chunk = new Chunk(vault.get(keyed));
            fetchedBytes.addAndGet(keyed.blob().size());
            chunks.put(keyed.blob(), chunk);
        }
        return chunk;
    }

    /** All that has come from the store so far. */
    public long fetchedBytes() {
        return fetchedBytes.get();
    }

    public void clear() {
        chunks.invalidateAll();
    }
}
