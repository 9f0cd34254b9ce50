package dev.assay.dataset.reading;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Reads new rows so that an earlier model sees them as it saw its own. */
final class KeptEncoding {
    private static final String WAY_OUT = "Give data like that which the model was trained on.";

    private KeptEncoding() {}

    /** The options that leave nothing to detection which the model has settled. Those on how a file is saved stay. */
    static DataSpec options(DataSpec data, ModelInputs model) {
        Encoding encoding = Encoding.of(model.encoding(), model.inputShape());
        ObjectNode reading = Json.MAPPER.valueToTree(data.reading());
        JsonNode label = model.encoding().path("label");
        if (data.reading().missing() == null && model.encoding().has("missing")) {
            reading.set("missing", model.encoding().get("missing"));
        }
        if (encoding.kind() == Encoding.Kind.RECORDS) {
            reading.set(
                    "columns",
                    Json.MAPPER.valueToTree(Encoding.texts(model.encoding().path("fields"))));
            reading.set(
                    "drop",
                    Json.MAPPER.valueToTree(Encoding.texts(model.encoding().path("drop"))));
        }
        if (encoding.kind() == Encoding.Kind.TABLE && !encoding.features().isEmpty() && label.isTextual()) {
            reading.putArray("drop");
            ArrayNode columns = reading.putArray("columns");
            ObjectNode types = reading.putObject("types");
            encoding.features().forEach(feature -> {
                columns.add(feature.name());
                types.put(feature.name(), feature.type().name());
            });
        }
        if (encoding.kind() == Encoding.Kind.CHARACTERS) {
            reading.put("format", ReadingOptions.Format.TEXT.name())
                    .put("context", model.inputShape().get(0));
        } else if (encoding.kind() == Encoding.Kind.PIXELS && !model.encoding().has("channelsLast")) {
            reading.put("channels", model.inputShape().get(0))
                    .putPOJO(
                            "imageSize",
                            model.inputShape().subList(1, model.inputShape().size()));
        } else if (label.isTextual()) {
            reading.put("task", (model.classes().isEmpty() ? Task.REGRESSION : Task.CLASSIFICATION).name());
        }
        return data.readAs(
                data.label() == null && label.isTextual() ? label.asText() : data.label(),
                Json.parse(Json.bytes(reading), ReadingOptions.class));
    }

    /** The model's schema for these rows, which have to be of its kind and to have none but its classes. */
    static Schema schema(ParsedRows rows, ModelInputs model, Place place) {
        Schema own = rows.fit();
        Encoding encoding = Encoding.of(model.encoding(), model.inputShape());
        Encoding.Kind kind = Encoding.of(own).kind();
        encoding.requireKind("rows of the kind '" + ReadingOptions.word(kind) + "'", place, kind);
        boolean byName = kind == Encoding.Kind.TABLE || kind == Encoding.Kind.RECORDS;
        if (!byName
                && (!own.inputShape().equals(model.inputShape())
                        || Encoding.of(own).isDeep() != encoding.isDeep())) {
            throw place.refuse(
                    "its rows have the shape " + own.inputShape()
                            + ", and differ in that or in their depth from the model's " + model.inputShape(),
                    WAY_OUT);
        }
        List<String> names = Lists.transform(rows.variables(), ParsedRows.Variable::name);
        for (Feature feature : encoding.features()) {
            if (!names.contains(feature.name())) {
                throw place.refuse("it has no column " + Excerpt.of(feature.name()) + ", spelled just so", WAY_OUT);
            }
        }
        if (own.classes().isEmpty() != model.classes().isEmpty()) {
            throw rows.labels()
                    .refuse(
                            "its labels are " + (own.classes().isEmpty() ? "no " : "") + "classes, unlike the model's",
                            WAY_OUT);
        }
        requireKnown(
                own.classes().stream()
                        .filter(not(Set.copyOf(model.classes())::contains))
                        .toList(),
                model.classes(),
                rows.labels());
        int tokens = kind == Encoding.Kind.CHARACTERS
                ? model.classes().size()
                : model.encoding().path("tokens").asInt();
        if (own.tokens() > tokens) {
            throw place.refuse("it has tokens beyond the model's " + tokens, WAY_OUT);
        }
        return new Schema(
                model.inputShape(), own.storage(), tokens, own.labelShape(), model.classes(), model.encoding());
    }

    static void requireKnown(List<String> unknown, List<String> classes, Place place) {
        if (!unknown.isEmpty()) {
            throw place.refuse(
                    "it has " + Excerpt.of(unknown) + ", and the model knows only " + Excerpt.of(classes),
                    "Correct the spelling, or remove those rows.");
        }
    }

    /** For each column, the categories that the model has no input for. */
    static List<String> notes(ParsedRows rows, Schema schema) {
        List<String> notes = new ArrayList<>(List.of("Encoded the rows as the given model's were."));
        Map<String, ParsedRows.Variable> variables = Maps.uniqueIndex(rows.variables(), ParsedRows.Variable::name);
        for (Feature feature : Encoding.of(schema).features()) {
            Function<String, Integer> known = Names.finder(feature.categories());
            List<String> unknown = requireNonNull(variables.get(feature.name())).categories().stream()
                    .filter(category -> known.apply(category) < 0)
                    .toList();
            if (!unknown.isEmpty()) {
                notes.add("In the column " + Excerpt.of(feature.name()) + ", the model has no input for "
                        + Excerpt.of(unknown) + ", so those count as none of its categories.");
            }
        }
        return notes;
    }
}
