package dev.assay.dataset.encoding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.List;
import java.util.Locale;

/** The JSON that tells a model's user how to turn raw values into its inputs. */
public final class EncodingDocument {
    public static final int VERSION = 1;

    private EncodingDocument() {}

    public static ObjectNode start(String kind) {
        return JsonNodeFactory.instance.objectNode().put("version", VERSION).put("kind", kind);
    }

    public static ObjectNode pixels() {
        return start("pixels").put("divisor", 255);
    }

    /** All but the columns. */
    public static ObjectNode table(String label, ReadingOptions options) {
        ObjectNode document = start("table").put("label", label);
        if (options.decimal() != null) {
            document.put("decimal", options.decimal().toString());
        }
        if (options.missing() != null) {
            options.missing().forEach(document.putArray("missing")::add);
        }
        return document;
    }

    public static void write(Scaling scaling, ObjectNode node) {
        node.put("mean", scaling.mean()).put("scale", scaling.scale());
    }

    public static void write(Feature feature, ObjectNode column) {
        column.put("name", feature.name());
        if (feature instanceof Feature.Scaled scaled) {
            write(scaled.scaling(), column.put("type", ReadingOptions.word(scaled.type())));
            if (scaled.dateOrder() != null) {
                column.put("dateOrder", ReadingOptions.word(scaled.dateOrder()));
            }
            column.put("marksMissing", scaled.marksMissing());
        } else if (feature instanceof Feature.OneHot oneHot) {
            oneHot.categories().forEach(column.put("type", "category").putArray("categories")::add);
            column.put("marksMissing", oneHot.marksMissing());
        }
    }

    public static Scaling scaling(JsonNode node) {
        return new Scaling(node.path("mean").asDouble(), node.path("scale").asDouble(1));
    }

    public static Feature feature(JsonNode column) {
        String name = column.path("name").asText();
        ColumnType type = ColumnType.valueOf(column.path("type").asText().toUpperCase(Locale.ROOT));
        boolean marksMissing = column.path("marksMissing").asBoolean();
        if (type == ColumnType.CATEGORY) {
            return new Feature.OneHot(name, texts(column.path("categories")), marksMissing);
        }
        DateOrder order = column.has("dateOrder")
                ? DateOrder.valueOf(column.get("dateOrder").asText().toUpperCase(Locale.ROOT))
                : null;
        return new Feature.Scaled(name, type, order, scaling(column), marksMissing);
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
