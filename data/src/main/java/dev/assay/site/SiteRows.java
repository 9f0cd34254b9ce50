package dev.assay.site;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowEncoder;
import dev.assay.workflow.spec.ReadingOptions;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A site's rows in chunks, which are made from a private temporary file when they are asked for. For any thread. */
public final class SiteRows {
    /** A schedule asks for its chunk again at every step, and a small site's then all stay at hand. */
    private static final long CACHED_BYTES = 16 << 20;

    private final ParsedRows parsed;
    private final Schema schema;
    private final Map<Part, Dataset.Split> parts = new EnumMap<>(Part.class);
    private final Map<Part, List<int[]>> chunks = new EnumMap<>(Part.class);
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

    SiteRows(ParsedRows parsed, Schema pooled) {
        this.parsed = parsed;
        Splits splits = new Splits(parsed);
        schema = pooled;
        requireFit(parsed, splits, pooled);
        RowEncoder encoder = new RowEncoder(parsed, pooled);
        try {
            encoder.requireInReach(splits.union(Part.values())::get, parsed.labels());
        } catch (InvalidDataException quotesTheValue) {
            throw new InvalidDataException(
                    "has a value that is too far from the other sites' to be scaled. Correct it, or leave this host out with hosts.only.");
        }
        for (Part part : Part.values()) {
            int rows = splits.rows(part).length;
            Dataset.Split split = encoder.select(splits.rows(part));
            int[] indices = IntStream.range(0, rows).toArray();
            parts.put(part, split);
            chunks.put(part, Packer.cut(schema, split, indices, part == Part.TRAIN ? rows : Integer.MAX_VALUE));
        }
    }

    /** The rows in each of a part's chunks. */
    public List<Integer> chunkRows(Part part) {
        return chunks(part).stream().map(rows -> rows.length).toList();
    }

    /**
     * One of the chunks that {@link #chunkRows} counts.
     *
     * @throws UncheckedIOException once the rows are released
     */
    public synchronized Chunk chunk(Part part, int index) {
        return recent.asMap()
                .computeIfAbsent(
                        new Position(part, index),
                        position -> new Chunk(Chunk.encode(
                                schema,
                                requireNonNull(parts.get(part)),
                                chunks(part).get(index))));
    }

    boolean isOpen() {
        return parsed.file().isOpen();
    }

    synchronized void close() {
        recent.invalidateAll();
        parsed.close();
    }

    private List<int[]> chunks(Part part) {
        return requireNonNull(chunks.get(part));
    }

    private static void requireFit(ParsedRows rows, Splits splits, Schema pooled) {
        Schema own = rows.draft();
        Encoding encoding = Encoding.of(pooled);
        require(
                Encoding.of(own).kind() == encoding.kind()
                        && own.storage() == pooled.storage()
                        && own.records() == pooled.records()
                        && own.classes().isEmpty() == pooled.classes().isEmpty(),
                "it is another kind of data, or has another kind of label");
        require(Set.copyOf(pooled.classes()).containsAll(splits.classes()), "it has a class that the job lacks");
        Map<String, ColumnSummary> columns = new HashMap<>();
        // A dropped column may share the name of one that is used.
        rows.columns()
                .forEach(column -> columns.merge(
                        column.name(), column, (one, other) -> one.type().equals("unread") ? other : one));
        for (Feature feature : encoding.features()) {
            String name = Excerpt.of(feature.name());
            String type = ReadingOptions.word(feature.type());
            ColumnSummary column = columns.getOrDefault(feature.name(), new ColumnSummary("", "", "", 0));
            if (!column.type().equals("empty")) {
                require(column.role().equals("feature"), "it has no usable column " + name);
                require(column.type().equals(type), "its column " + name + " is not of the type " + type);
            }
        }
        List<Integer> shape = rows.variables().isEmpty()
                ? own.inputShape()
                : List.of(encoding.features().stream().mapToInt(Feature::width).sum());
        require(
                own.records() != null || shape.equals(pooled.inputShape()),
                "its rows have the shape " + shape + ", not " + pooled.inputShape());
    }

    private static void require(boolean fits, String misfit) {
        if (!fits) {
            throw new InvalidDataException("no longer fits the job: " + misfit
                    + ". Put back the files that the job started with, or start a new job.");
        }
    }
}
