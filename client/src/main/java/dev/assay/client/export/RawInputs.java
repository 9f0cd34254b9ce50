package dev.assay.client.export;

import ai.onnx.proto.OnnxMl.TensorProto;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.executor.ModelException;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The part of a graph that does what {@link Encoding} does: it makes a model's inputs of raw values. */
record RawInputs(OnnxGraph graph, Schema schema) {
    /** What pandas and Python make of a gap when a column becomes text. */
    private static final List<String> GAPS = List.of("", "nan", "NaN", "None", "<NA>", "NaT");

    private static final List<String> USUAL_MISSING = List.of(
            "NA", "N/A", "NAN", "null", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#NAME?");
    private static final int UNKNOWN = -1;
    private static final int MISSING = -2;

    String encoded() {
        Encoding encoding = Encoding.of(schema);
        return switch (encoding.kind()) {
            case TABLE -> table(encoding.features());
            case PIXELS -> grid(encoding, "pixels");
            case ARRAY -> grid(encoding, "values");
            case CHARACTERS, TOKENS ->
                graph.input("tokens", TensorProto.DataType.INT64, schema.inputShape(), "Indices in the vocabulary");
            case RECORDS ->
                throw new ModelException("Its rows are records, which only its own Python makes inputs of.");
        };
    }

    private String table(List<Feature> features) {
        List<String> parts = new ArrayList<>();
        for (Feature feature : features) {
            String missing = feature.type() == ColumnType.CATEGORY ? category(feature, parts) : number(feature, parts);
            if (feature.marksMissing()) {
                parts.add(graph.toFloat(missing));
            }
        }
        return graph.apply("Concat", Map.of("axis", 1), parts.toArray(String[]::new));
    }

    /** Adds the column's input to the parts, and returns where it is missing. */
    private String number(Feature feature, List<String> parts) {
        String meaning = feature.type() == ColumnType.DATE ? "Days since 1970 in UTC, or NaN" : "A number, or NaN";
        String value = column(graph.input(feature.name(), TensorProto.DataType.DOUBLE, List.of(), meaning));
        String missing = graph.apply("IsNaN", value);
        for (String code :
                ownMissing().stream().filter(WrittenNumbers::isNumber).toList()) {
            missing =
                    graph.apply("Or", missing, graph.apply("Equal", value, graph.precise(WrittenNumbers.value(code))));
        }
        parts.add(graph.apply("Where", missing, graph.single(0), scaled(value, feature.scaling())));
        return missing;
    }

    /** The same for a column of categories. */
    private String category(Feature feature, List<String> parts) {
        Map<String, Integer> indices = new LinkedHashMap<>();
        Function<String, Integer> finder = Names.finder(feature.categories());
        feature.categories().stream()
                .flatMap(RawInputs::spellings)
                .filter(spelling -> finder.apply(spelling) >= 0)
                .forEach(spelling -> indices.put(spelling, finder.apply(spelling)));
        Stream.concat(
                        GAPS.stream(),
                        (schema.encoding().has("missing") ? ownMissing() : USUAL_MISSING)
                                .stream().flatMap(RawInputs::spellings))
                .forEach(spelling -> indices.putIfAbsent(spelling, MISSING));
        String index = column(graph.apply(
                "LabelEncoder",
                Map.of("keys_strings", indices.keySet(), "values_int64s", indices.values(), "default_int64", UNKNOWN),
                graph.input(feature.name(), TensorProto.DataType.STRING, List.of(), "A category, or an empty text")));
        if (!feature.categories().isEmpty()) {
            String all =
                    graph.longs(LongStream.range(0, feature.categories().size()).toArray());
            parts.add(graph.toFloat(graph.apply("Equal", index, all)));
        }
        return graph.apply("Equal", index, graph.longs(MISSING));
    }

    /** ONNX compares texts exactly, so the usual ways to write one are listed. */
    private static Stream<String> spellings(String name) {
        if (WrittenNumbers.isNumber(name)) {
            String plain = Names.look(name);
            // A column of whole numbers with a gap is one of floats in pandas.
            return Stream.of(name, plain, plain.contains(".") ? plain : plain + ".0");
        }
        String lower = name.toLowerCase(Locale.ROOT);
        Stream<String> capitalised = Stream.of("^.", "\\b\\p{L}")
                .map(where -> Pattern.compile(where)
                        .matcher(lower)
                        .replaceAll(letter ->
                                Matcher.quoteReplacement(letter.group().toUpperCase(Locale.ROOT))));
        return Stream.concat(Stream.of(name, lower, name.toUpperCase(Locale.ROOT)), capitalised)
                .flatMap(spelling -> Stream.of(spelling, " " + spelling));
    }

    private String grid(Encoding encoding, String name) {
        List<Integer> shape = schema.inputShape();
        boolean turned = encoding.axes().channelsLast();
        String raw = graph.input(
                name,
                TensorProto.DataType.FLOAT,
                turned ? List.of(shape.get(1), shape.get(2), shape.get(0)) : shape,
                "As in the training data, not scaled");
        String ordered = turned ? graph.apply("Transpose", Map.of("perm", List.of(0, 3, 1, 2)), raw) : raw;
        return scaled(
                graph.apply("Cast", Map.of("to", TensorProto.DataType.DOUBLE_VALUE), ordered),
                Scaling.read(schema.encoding()));
    }

    private String scaled(String value, Scaling scaling) {
        String centred = graph.apply("Sub", value, graph.precise(scaling.mean()));
        return graph.toFloat(graph.apply("Div", centred, graph.precise(scaling.scale())));
    }

    private String column(String values) {
        return graph.apply("Unsqueeze", values, graph.longs(1));
    }

    private List<String> ownMissing() {
        return Encoding.texts(schema.encoding().path("missing"));
    }
}
