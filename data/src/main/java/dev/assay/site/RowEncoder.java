package dev.assay.site;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.reading.Excerpt;
import dev.assay.dataset.reading.Names;
import dev.assay.dataset.reading.Slice;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/** Packs a site's rows as the pooled schema describes them. For one thread at a time. */
final class RowEncoder implements Dataset.Split {
    private static final int ALL_MISSING = -1;

    private final Slice slice;
    private final Survey.Kind kind;
    private final List<Input> inputs = new ArrayList<>();
    /** The pooled index of each of the site's classes. */
    private final int[] classes;

    private final Scaling values;
    private final Scaling target;
    private final double[] row;
    private final ByteBuffer packed;

    /**
     * Where a pooled feature comes from.
     *
     * @param categories the pooled index of each of the site's, or -1 for one that no site named
     */
    private record Input(Feature feature, int position, List<Integer> categories) {
        double value(double[] row) {
            double value = position == ALL_MISSING ? Double.NaN : row[position];
            return categories.isEmpty() || Double.isNaN(value) ? value : categories.get((int) value);
        }
    }

    RowEncoder(Slice slice, Splits splits, Schema pooled) {
        Schema own = slice.schema();
        this.slice = slice;
        this.kind = Surveyor.kind(own);
        if (!own.encoding().path("kind").equals(pooled.encoding().path("kind"))
                || own.storage() != pooled.storage()
                || own.classes().isEmpty() != pooled.classes().isEmpty()) {
            throw misfit("it is another kind of data, or has another kind of label");
        }
        if (!new HashSet<>(pooled.classes()).containsAll(splits.classes())) {
            throw misfit("it has a class that the job lacks");
        }
        List<Slice.Column> features = slice.features();
        Map<String, Integer> positions = new HashMap<>();
        features.forEach(column -> positions.put(column.name(), positions.size()));
        for (JsonNode column : pooled.encoding().path("columns")) {
            Feature feature = EncodingDocument.feature(column);
            Integer position = positions.get(feature.name());
            inputs.add(position == null ? empty(feature) : input(feature, position, features.get(position)));
        }
        List<Integer> shape = kind == Survey.Kind.TABLE
                ? List.of(inputs.stream()
                        .mapToInt(input -> input.feature().width())
                        .sum())
                : own.inputShape();
        if (!shape.equals(pooled.inputShape())) {
            throw misfit("its rows have the shape " + shape + ", not " + pooled.inputShape());
        }
        this.classes =
                own.classes().stream().mapToInt(pooled.classes()::indexOf).toArray();
        this.values = EncodingDocument.scaling(pooled.encoding());
        this.target = new Scaling(pooled.targetMean(), pooled.targetScale());
        this.row = slice.newRow();
        this.packed = ByteBuffer.allocate(pooled.rowBytes()).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public int rows() {
        return slice.rows();
    }

    @Override
    public void copyRow(int index, ByteBuffer chunk) {
        chunk.put(pack(index));
    }

    /** The site may have had no say in the scaling, so its values can lie any distance away. */
    void requireInReach(int index) {
        ByteBuffer bytes = pack(index);
        int end = bytes.limit() - (classes.length == 0 ? 0 : Integer.BYTES);
        for (int at = kind == Survey.Kind.PIXELS ? bytes.limit() - Float.BYTES : 0; at < end; at += Float.BYTES) {
            if (!Float.isFinite(bytes.getFloat(at))) {
                throw new InvalidDataException(
                        "has a value that is too far from the other sites' to be scaled. Correct it, or leave this host out with hosts.only.");
            }
        }
    }

    private ByteBuffer pack(int index) {
        slice.read(index, row);
        packed.clear();
        int label = row.length - 1;
        inputs.forEach(input -> input.feature().encode(input.value(row), packed));
        for (int i = 0; i < label && kind != Survey.Kind.TABLE; i++) {
            if (kind == Survey.Kind.PIXELS) {
                packed.put((byte) (int) row[i]);
            } else {
                packed.putFloat(values.apply(row[i]));
            }
        }
        return (classes.length == 0
                        ? packed.putFloat(target.apply(row[label]))
                        : packed.putInt(classes[(int) row[label]]))
                .flip();
    }

    private Input empty(Feature feature) {
        if (slice.columns().stream()
                .noneMatch(column ->
                        column.name().equals(feature.name()) && column.type().equals("empty"))) {
            throw misfit("it has no usable column " + Excerpt.of(feature.name()));
        }
        return new Input(feature, ALL_MISSING, List.of());
    }

    private static Input input(Feature feature, int position, Slice.Column column) {
        ColumnType type = feature instanceof Feature.Scaled scaled ? scaled.type() : ColumnType.CATEGORY;
        if (column.type() != type) {
            throw misfit(
                    "its column " + Excerpt.of(column.name()) + " is not of the type " + ReadingOptions.word(type));
        }
        Map<String, Integer> byLook = new HashMap<>();
        if (feature instanceof Feature.OneHot oneHot) {
            oneHot.categories().forEach(name -> byLook.put(Names.look(name), byLook.size()));
        }
        return new Input(
                feature,
                position,
                column.categories().stream()
                        .map(name -> byLook.getOrDefault(Names.look(name), -1))
                        .toList());
    }

    private static InvalidDataException misfit(String cause) {
        return new InvalidDataException("no longer fits the job: " + cause
                + ". Put back the files that the job started with, or start a new job.");
    }
}
