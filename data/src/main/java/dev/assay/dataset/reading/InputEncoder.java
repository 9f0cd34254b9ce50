package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Applies the encoding that was saved with a model to new raw rows, with the same bits as training had. Each method
 * gives the inputs of one row, and throws {@link InvalidDataException} for a row that does not fit the model.
 */
public final class InputEncoder {
    private static final Place GIVEN = new Place("the row");

    private final JsonNode encoding;
    private final List<Integer> shape;
    private final List<Feature> features = new ArrayList<>();
    /** For each feature, the index of each category by its look. */
    private final List<Map<String, Integer>> categories = new ArrayList<>();

    /** Both are in a {@link Schema}, and in {@code inputs.json}. */
    public InputEncoder(JsonNode encoding, List<Integer> inputShape) {
        if (encoding.path("version").asInt() != EncodingDocument.VERSION) {
            throw new InvalidDataException("the model's encoding was saved by a newer Assay. Upgrade this one.");
        }
        this.encoding = encoding;
        this.shape = List.copyOf(inputShape);
        for (JsonNode column : encoding.path("columns")) {
            features.add(EncodingDocument.feature(column));
            Map<String, Integer> indices = new HashMap<>();
            column.path("categories").forEach(name -> indices.put(Names.look(name.asText()), indices.size()));
            categories.add(indices);
        }
    }

    /** Visits the rows of a table's file, however it is saved. Columns are matched by name, and others are ignored. */
    public void table(Path file, ReadingOptions options, Consumer<Tensor> visitor) {
        labelledTable(file, options, (inputs, label) -> visitor.accept(inputs));
    }

    /** The same, with each row's label: empty where it is missing, or the table has no such column. */
    void labelledTable(Path file, ReadingOptions options, BiConsumer<Tensor, String> visitor) {
        requireKind("a table", "table");
        List<String> names = features.stream().map(Feature::name).toList();
        Table table = Table.ofOneColumn(file, options, names).orElseGet(() -> Table.open(file, options, names));
        Cells cells = cells(table.place(), table.layout().separator(), options);
        Header header = table.header();
        // Without a header, a table that has left the label out has the later columns under other numbers.
        boolean bare = !header.written()
                && header.columns().size() == features.size()
                && names.stream().allMatch(Numbers::isNumber);
        List<Header.Column> columns = bare ? header.columns() : columns(header);
        Optional<Header.Column> label =
                header.find(encoding.path("label").asText(), "its name").filter(column -> !columns.contains(column));
        table.forEach(row -> visitor.accept(
                encode(row, columns, cells, table.place()),
                label.map(column -> row.cells().get(column.index()))
                        .filter(text -> !cells.isMissing(text))
                        .map(text -> Objects.requireNonNullElse(cells.number(text), text))
                        .orElse("")));
        cells.requireSettled();
    }

    /** One row of a table, as its cells by column name. */
    public Tensor row(Map<String, String> cellsByName) {
        requireKind("a table", "table");
        List<Header.Column> given = new ArrayList<>();
        List<String> texts = new ArrayList<>();
        cellsByName.forEach((name, text) -> {
            given.add(new Header.Column(given.size(), Names.normalise(name)));
            texts.add(Names.unpad(text));
        });
        Row row = new Row(1, texts);
        Cells cells = cells(GIVEN, ',', ReadingOptions.DETECTED);
        Tensor inputs = encode(row, columns(new Header(row, true, given, GIVEN)), cells, GIVEN);
        cells.requireSettled();
        return inputs;
    }

    /** One row of an array, laid out as the training rows were saved. In a table of numbers, NaN is a missing value. */
    public Tensor values(double... values) {
        String kind = requireKind("an array", "table", "pixels", "array", "tokens");
        int expected = kind.equals("table") ? features.size() : count();
        if (values.length != expected || !features.stream().allMatch(Feature.Scaled.class::isInstance)) {
            throw GIVEN.refuse(
                    "it has " + values.length + " numbers, and the model takes " + expected
                            + (values.length == expected ? " values with categories among them" : ""),
                    "Give rows like those that it was trained on.");
        }
        if (kind.equals("tokens")) {
            return tokens(values);
        }
        ByteBuffer inputs = RowFile.buffer(count() * Float.BYTES);
        Axes axes = new Axes(shape, encoding.path("channelsLast").asBoolean());
        Scaling scaling = EncodingDocument.scaling(encoding);
        for (int i = 0; i < values.length; i++) {
            double value = values[axes.savedIndex(i, values.length)];
            switch (kind) {
                case "table" -> features.get(i).encode(value, inputs);
                case "pixels" -> inputs.putFloat((float) value / 255f);
                default -> inputs.putFloat(scaling.apply(value));
            }
        }
        return finite(inputs, GIVEN);
    }

    /** A PNG or JPEG file of any size and colour mode. */
    public Tensor image(Path file) {
        requireKind("an image", "pixels");
        if (shape.size() != 3 || (shape.get(0) != 1 && shape.get(0) != 3)) {
            throw Place.of(file)
                    .refuse(
                            "the model takes the shape " + shape + ", which is neither grey nor colour",
                            "Give it arrays.");
        }
        ByteBuffer pixels = ByteBuffer.allocate(count());
        new ImageFile(file).decode().write(shape, pixels);
        float[] inputs = new float[count()];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = Byte.toUnsignedInt(pixels.get(i)) / 255f;
        }
        return Tensor.ofFloats(shape, inputs);
    }

    /** The ids of a text's last characters: as many as the model's context, or fewer if the text is shorter. */
    public Tensor text(String text) {
        requireKind("text", "characters");
        List<String> vocabulary = EncodingDocument.texts(encoding.path("vocabulary"));
        int[] characters = text.replaceAll("\r\n?", "\n")
                .replace("\ufeff", "")
                .codePoints()
                .toArray();
        long[] ids = new long[Math.min(count(), characters.length)];
        for (int i = 0; i < ids.length; i++) {
            String character = Character.toString(characters[characters.length - ids.length + i]);
            ids[i] = vocabulary.indexOf(character);
            if (ids[i] < 0) {
                throw GIVEN.refuse(
                        "the character " + Excerpt.of(character) + " is not in the model's vocabulary",
                        "Remove or replace it.");
            }
        }
        return Tensor.ofLongs(List.of(ids.length), ids);
    }

    private Tensor tokens(double[] values) {
        int tokens = encoding.path("tokens").asInt();
        if (!Arrays.stream(values).allMatch(value -> value >= 0 && value < tokens && value == Math.rint(value))) {
            throw GIVEN.refuse(
                    "a token is not a whole number from 0 to " + (tokens - 1), "Use the model's own vocabulary.");
        }
        return Tensor.ofLongs(
                shape, Arrays.stream(values).mapToLong(value -> (long) value).toArray());
    }

    private Tensor encode(Row row, List<Header.Column> columns, Cells cells, Place file) {
        ByteBuffer inputs = RowFile.buffer(count() * Float.BYTES);
        for (int i = 0; i < features.size(); i++) {
            Header.Column column = columns.get(i);
            String text = row.cells().get(column.index());
            double value;
            if (cells.isMissing(text)) {
                value = Double.NaN;
            } else if (features.get(i) instanceof Feature.Scaled scaled) {
                value = scaled.type() == ColumnType.DATE
                        ? WrittenDate.days(text, scaled.dateOrder(), () -> column.in(file.line(row.line())))
                        : cells.value(text, row.line(), column);
            } else {
                value = categories.get(i).getOrDefault(Names.look(Names.normalise(text)), -1);
            }
            features.get(i).encode(value, inputs);
        }
        return finite(inputs, file.line(row.line()));
    }

    private List<Header.Column> columns(Header header) {
        return features.stream()
                .map(feature -> header.find(feature.name(), "its name")
                        .orElseThrow(() -> header.place()
                                .refuse(
                                        "there is no column " + Excerpt.of(feature.name())
                                                + ", which the model was trained on",
                                        "Add it, with empty cells where its values are not known.")))
                .toList();
    }

    /** The new file's own options come before those that the training table was read with. */
    private Cells cells(Place file, char separator, ReadingOptions options) {
        Character decimal =
                encoding.has("decimal") ? encoding.get("decimal").asText().charAt(0) : null;
        List<String> missing = encoding.has("missing") ? EncodingDocument.texts(encoding.get("missing")) : null;
        return new Cells(
                file,
                separator,
                options.decimal() == null ? decimal : options.decimal(),
                options.missing() == null ? missing : options.missing());
    }

    private Tensor finite(ByteBuffer inputs, Place place) {
        if (!IntStream.range(0, count()).allMatch(index -> Float.isFinite(inputs.getFloat(index * Float.BYTES)))) {
            throw place.refuse(
                    "a value is not a number, or is too far from the training rows to be scaled", "Correct it.");
        }
        return new Tensor(DataType.F32, shape, inputs.flip());
    }

    private String requireKind(String given, String... kinds) {
        String kind = encoding.path("kind").asText();
        if (!List.of(kinds).contains(kind)) {
            throw new InvalidDataException("the model's inputs are of the kind " + Excerpt.of(kind)
                    + ", so it cannot take " + given + ". Give data like that which it was trained on.");
        }
        return kind;
    }

    private int count() {
        return shape.stream().reduce(1, Math::multiplyExact);
    }
}
