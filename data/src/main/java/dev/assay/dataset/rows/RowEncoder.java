package dev.assay.dataset.rows;

import com.google.common.collect.Lists;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Fault;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.encoding.ValueStatistics;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Packs parsed rows as a schema describes them: their own, or one that sites have pooled. For one thread at a time. */
public final class RowEncoder {
    private final ParsedRows rows;
    private final Schema schema;
    private final List<Input> inputs;
    private final Scaling values;
    private final Scaling target;
    /** The schema's index of each of the rows' classes. */
    private final int[] classes;

    private final ByteBuffer packed;

    /**
     * Where a feature comes from.
     *
     * @param variable its index, or -1 where the rows have no values for it
     * @param categories the feature's index of each of the variable's, or -1
     */
    private record Input(Feature feature, int variable, List<Integer> categories) {
        double value(ByteBuffer stored) {
            double value = variable < 0 ? Double.NaN : stored.getDouble(variable * Double.BYTES);
            return categories.isEmpty() || Double.isNaN(value) ? value : categories.get((int) value);
        }
    }

    public RowEncoder(ParsedRows rows, Schema schema) {
        this.rows = rows;
        this.schema = schema;
        Map<String, Integer> variables = Names.indices(Lists.transform(rows.variables(), ParsedRows.Variable::name));
        inputs = Encoding.of(schema).features().stream()
                .map(feature -> input(feature, variables.getOrDefault(feature.name(), -1)))
                .toList();
        values = Scaling.read(schema.encoding());
        target = Scaling.read(schema.encoding().path("target"));
        Map<String, Integer> indices = Names.indices(schema.classes());
        classes = rows.draft().classes().stream()
                .mapToInt(name -> indices.getOrDefault(name, -1))
                .toArray();
        packed = RowFile.buffer(schema.rowBytes());
    }

    /** The rows of these indices. */
    public Dataset.Split select(int[] indices) {
        StoredRecords records = rows.records();
        return records != null
                ? select(indices, records)
                : new Dataset.Split() {
                    @Override
                    public int rows() {
                        return indices.length;
                    }

                    @Override
                    public void copyRow(int index, ByteBuffer chunk) {
                        chunk.put(pack(rows.file().read(indices[index], 1)));
                    }
                };
    }

    private Dataset.Split select(int[] indices, StoredRecords records) {
        return new Dataset.Split() {
            @Override
            public int rows() {
                return indices.length;
            }

            @Override
            public int rowBytes(int index, Schema usual) {
                return records.length(stored(index)) + Integer.BYTES;
            }

            @Override
            public void copyRow(int index, ByteBuffer chunk) {
                ByteBuffer stored = stored(index);
                chunk.put(records.text(stored)).put(withLabel(stored, packed.clear()));
            }

            @Override
            public String place(int index) {
                return records.place(stored(index)).words();
            }

            private ByteBuffer stored(int index) {
                return rows.file().read(indices[index], 1);
            }
        };
    }

    /** Refuses a value that would scale to infinity. One that had no say in the scale can lie any distance away. */
    public void requireInReach(IntPredicate used, Place dataset) {
        ParsedRows.Statistics<ValueStatistics> sums = rows.statistics(used, ValueStatistics::new);
        for (Input input : inputs) {
            if (input.variable >= 0) {
                Place place = rows.variables().get(input.variable).place();
                requireInReach(sums.variables().get(input.variable), input.feature.scaling(), place);
            }
        }
        requireInReach(sums.values(), values, dataset);
        requireInReach(sums.label(), target, rows.labels());
    }

    /** Not for records. The buffer that it returns is used again by the next call. */
    public ByteBuffer pack(ByteBuffer stored) {
        packed.clear();
        if (!schema.labelShape().isEmpty()) {
            return packSequence(stored, rows.windowIds()).flip();
        }
        if (schema.storage() != Storage.FLOAT) {
            packed.put(stored.slice(0, packed.capacity() - Integer.BYTES));
        } else if (inputs.isEmpty()) {
            while (packed.remaining() > Integer.BYTES) {
                packed.putFloat(values.apply(stored.getDouble()));
            }
        }
        inputs.forEach(input -> input.feature.encode(input.value(stored), packed));
        return withLabel(stored, packed);
    }

    private ByteBuffer withLabel(ByteBuffer stored, ByteBuffer row) {
        if (schema.predictsQuantity()) {
            return row.putFloat(target.apply(stored.getDouble(stored.limit() - Double.BYTES)))
                    .flip();
        }
        return row.putInt(classes.length == 0 ? 0 : classes[RowFile.label(stored)])
                .flip();
    }

    /** A window's inputs are all its tokens but the last, and its labels all but the first. */
    private ByteBuffer packSequence(ByteBuffer stored, @Nullable IntUnaryOperator windowIds) {
        if (windowIds == null) {
            for (int i = 0; stored.hasRemaining(); i++) {
                packed.putInt(i < schema.inputValues() ? stored.getInt() : classes[stored.getInt()]);
            }
            return packed;
        }
        int context = schema.inputValues();
        for (int i = 0; i < 2 * context; i++) {
            packed.putInt(classes[windowIds.applyAsInt(stored.getInt((i % context + i / context) * Integer.BYTES))]);
        }
        return packed;
    }

    private Input input(Feature feature, int variable) {
        List<String> own =
                variable < 0 ? List.of() : rows.variables().get(variable).categories();
        return new Input(
                feature,
                variable,
                own.stream().map(Names.finder(feature.categories())).toList());
    }

    private static void requireInReach(ValueStatistics sums, Scaling scaling, Place place) {
        for (double value : sums.extremes().toArray()) {
            if (Float.isInfinite(scaling.apply(value))) {
                throw place.refuse(
                        Fault.TOO_FAR,
                        "the value " + value + " is too far from the others to be scaled",
                        "Correct it, or remove its row.");
            }
        }
    }
}
