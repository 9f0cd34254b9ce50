package dev.assay.dataset.encoding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Enums;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The JSON that tells a model's user how to turn raw values into its inputs, and the means to do so.
 *
 * @param shape of a row's inputs
 * @param features a table's columns
 */
public record Encoding(JsonNode document, Kind kind, List<Integer> shape, List<Feature> features) {
    private static final int VERSION = 1;

    /** What the raw values are. */
    public enum Kind {
        TABLE,
        PIXELS,
        ARRAY,
        CHARACTERS,
        TOKENS,
        RECORDS
    }

    public static ObjectNode start(Kind kind) {
        ObjectNode document =
                Json.MAPPER.createObjectNode().put("version", VERSION).put("kind", ReadingOptions.word(kind));
        return kind == Kind.PIXELS ? document.put("divisor", 255) : document;
    }

    /** For pixels of 16 bits, which seldom use all of them. */
    public static ObjectNode startDeepPixels(int divisor) {
        return start(Kind.PIXELS).put("divisor", divisor).put("bits", Short.SIZE);
    }

    /** All but the columns. */
    public static ObjectNode startTable(String label, ReadingOptions options) {
        return withSpellings(start(Kind.TABLE).put("label", label), options);
    }

    /** The label is null where the records have none. */
    public static ObjectNode startRecords(@Nullable String label, ReadingOptions options) {
        ObjectNode document = start(Kind.RECORDS);
        if (!options.columns().isEmpty()) {
            options.columns().forEach(document.putArray("fields")::add);
        }
        if (!options.drop().isEmpty()) {
            options.drop().forEach(document.putArray("drop")::add);
        }
        return label == null ? document : withSpellings(document.put("label", label), options);
    }

    private static ObjectNode withSpellings(ObjectNode document, ReadingOptions options) {
        if (options.decimal() != null) {
            document.put("decimal", options.decimal().toString());
        }
        if (options.missing() != null) {
            options.missing().forEach(document.putArray("missing")::add);
        }
        return document;
    }

    /** Returns the shape of the inputs that the columns give. */
    public static List<Integer> putColumns(List<Feature> features, ObjectNode document, Place place) {
        long width = features.stream().mapToLong(Feature::width).sum();
        if (width < 1 || width > DataLimits.ROW_VALUES) {
            throw place.refuse(
                    "the features encode to " + width + " inputs, and a row must have from 1 to "
                            + DataLimits.ROW_VALUES,
                    "Choose other columns with data.columns.");
        }
        ArrayNode columns = document.putArray("columns");
        features.forEach(feature -> feature.write(columns.addObject()));
        return List.of((int) width);
    }

    public static Encoding of(Schema schema) {
        return of(schema.encoding(), schema.inputShape());
    }

    public static Encoding of(JsonNode document, List<Integer> shape) {
        if (document.path("version").asInt() != VERSION) {
            throw new InvalidDataException("the model's encoding was saved by a newer Assay. Upgrade this one.");
        }
        List<Feature> features =
                document.path("columns").valueStream().map(Feature::read).toList();
        return new Encoding(document, constant(Kind.class, document.path("kind")), List.copyOf(shape), features);
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    static <E extends Enum<E>> E constant(Class<E> type, JsonNode word) {
        return Enums.getIfPresent(type, word.asText().toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new InvalidDataException(
                        "the model's encoding has the unknown word " + Excerpt.of(word.asText()) + "."));
    }

    /** Whether pixels have 16 bits. */
    public boolean isDeep() {
        return document.has("bits");
    }

    public Axes axes() {
        return new Axes(shape, document.path("channelsLast").asBoolean());
    }

    public void requireKind(String given, Place place, Kind... kinds) {
        if (!List.of(kinds).contains(kind)) {
            throw place.refuse(
                    "the model's inputs are of the kind '" + ReadingOptions.word(kind) + "', so it cannot take "
                            + given,
                    "Give data like that which it was trained on.");
        }
    }

    /** The inputs for one row of an array, laid out as the training rows were saved. */
    public Tensor arrayRow(double[] saved, Place place) {
        requireKind("an array", place, Kind.TABLE, Kind.PIXELS, Kind.ARRAY, Kind.TOKENS);
        int expected = kind == Kind.TABLE ? features.size() : Schema.values(shape);
        if (saved.length != expected || features.stream().anyMatch(feature -> feature.type() == ColumnType.CATEGORY)) {
            throw place.refuse(
                    "it has " + saved.length + " numbers, and the model takes " + expected
                            + (saved.length == expected ? " values with categories among them" : ""),
                    "Give rows like those that it was trained on.");
        }
        int white = isDeep() ? 0xffff : 0xff;
        if (kind == Kind.PIXELS && Arrays.stream(saved).anyMatch(value -> value < 0 || value > white)) {
            throw place.refuse("a pixel is not from 0 to " + white + ", as the model's were", "Scale the array.");
        }
        return kind == Kind.TOKENS ? tokens(saved, place) : inputs(axes().turn(saved), place);
    }

    /** The inputs for a table's values, or for pixels or numbers in the model's order. */
    public Tensor inputs(double[] values, Place place) {
        ByteBuffer inputs =
                ByteBuffer.allocate(Schema.values(shape) * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        Scaling scaling = Scaling.read(document);
        for (int i = 0; i < values.length; i++) {
            if (kind == Kind.TABLE) {
                features.get(i).encode(values[i], inputs);
            } else {
                inputs.putFloat(scaling.apply(values[i]));
            }
        }
        for (int at = 0; at < inputs.capacity(); at += Float.BYTES) {
            if (!Float.isFinite(inputs.getFloat(at))) {
                throw place.refuse(
                        "a value is not a number, or is too far from the training rows to be scaled", "Correct it.");
            }
        }
        return new Tensor(DataType.F32, shape, inputs.flip());
    }

    private Tensor tokens(double[] values, Place place) {
        int tokens = document.path("tokens").asInt();
        if (!Arrays.stream(values).allMatch(value -> value >= 0 && value < tokens && value == Math.rint(value))) {
            throw place.refuse(
                    "a token is not a whole number from 0 to " + (tokens - 1), "Use the model's own vocabulary.");
        }
        return Tensor.ofLongs(
                shape, Arrays.stream(values).mapToLong(Math::round).toArray());
    }
}
