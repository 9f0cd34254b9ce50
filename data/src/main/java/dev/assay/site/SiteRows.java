package dev.assay.site;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.Slice;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A site's rows in chunks, which are made from a private temporary file when they are asked for. For any thread. */
public final class SiteRows {
    /** A schedule asks for its chunk again at every step, and a small site's then all stay at hand. */
    private static final long CACHED_BYTES = 16 << 20;

    private final Slice slice;
    private final Splits splits;
    private final Schema schema;
    private final RowEncoder encoder;
    private final Cache<Position, Chunk> recent = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(CACHED_BYTES)
            .weigher((Position position, Chunk chunk) -> chunk.size())
            .build();

    /** None is empty. */
    public enum Part {
        TRAIN,
        VALIDATION,
        TEST
    }

    private record Position(Part part, int index) {}

    SiteRows(Slice slice, Schema pooled) {
        this.slice = slice;
        this.splits = new Splits(slice);
        this.schema = pooled;
        this.encoder = new RowEncoder(slice, splits, pooled);
        for (Part part : Part.values()) {
            Arrays.stream(splits.rows(part)).forEach(encoder::requireInReach);
        }
    }

    /** The rows in each of a part's chunks. */
    public List<Integer> chunkRows(Part part) {
        int rows = splits.rows(part).length;
        int each = rowsPerChunk(part);
        return IntStream.iterate(0, from -> from < rows, from -> from + each)
                .mapToObj(from -> Math.min(each, rows - from))
                .toList();
    }

    /**
     * One of the chunks that {@link #chunkRows} counts.
     *
     * @throws UncheckedIOException once the rows are released
     */
    public synchronized Chunk chunk(Part part, int index) {
        Position position = new Position(part, index);
        Chunk chunk = recent.getIfPresent(position);
        if (chunk == null) {
            int[] rows = splits.rows(part);
            int each = rowsPerChunk(part);
            int from = Objects.checkIndex(index, (rows.length + each - 1) / each) * each;
            chunk = new Chunk(
                    Chunk.encode(schema, encoder, Arrays.copyOfRange(rows, from, Math.min(rows.length, from + each))));
            recent.put(position, chunk);
        }
        return chunk;
    }

    boolean isOpen() {
        return slice.isOpen();
    }

    synchronized void close() {
        recent.invalidateAll();
        slice.close();
    }

    private int rowsPerChunk(Part part) {
        return Packer.rowsPerChunk(schema, part == Part.TRAIN ? splits.rows(part).length : Integer.MAX_VALUE);
    }
}
