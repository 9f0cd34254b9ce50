package dev.assay.compute.model;

import dev.assay.dataset.Chunk;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A shard's rows, wherever they come from.
 *
 * @param chunkRows the size of every chunk, which the row order depends on
 */
public record Rows(List<Integer> chunkRows, IntFunction<Chunk> chunks) {
    /** Packed rows, for whoever has their manifest. */
    public static Rows of(List<Manifest.Entry> entries, ChunkCache cache) {
        return new Rows(
                entries.stream().map(Manifest.Entry::rows).toList(),
                index -> cache.get(entries.get(index).chunk()));
    }
}
