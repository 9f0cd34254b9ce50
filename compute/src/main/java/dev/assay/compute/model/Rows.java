package dev.assay.compute.model;

import dev.assay.dataset.Chunk;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A shard's rows, wherever they come from.
 *
 * @param chunkRows the size of every chunk, which the row order depends on
 */
public record Rows(List<Integer> chunkRows, IntFunction<Chunk> chunks) {}
