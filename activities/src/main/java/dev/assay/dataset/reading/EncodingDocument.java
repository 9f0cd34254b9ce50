package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The JSON that tells a model's user how to turn raw values into its inputs. */
final class EncodingDocument {
    private static final int VERSION = 1;

    private EncodingDocument() {}

    static JsonNode pixels() {
        return start("pixels").put("divisor", 255);
    }

    static JsonNode table(Header header, Scaling scaling) {
        ObjectNode document = start("table").put("label", header.label().name());
        ArrayNode columns = document.putArray("columns");
        for (int i = 0; i < header.features().size(); i++) {
            columns.addObject()
                    .put("name", header.features().get(i).name())
                    .put("type", "number")
                    .put("mean", scaling.mean(i))
                    .put("scale", scaling.scale(i));
        }
        return document;
    }

    private static ObjectNode start(String kind) {
        return JsonNodeFactory.instance.objectNode().put("version", VERSION).put("kind", kind);
    }
}
