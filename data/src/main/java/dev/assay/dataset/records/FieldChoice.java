package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.encoding.Encoding;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which fields of a row are its record, and which is its label. Names are exact, since the model sees them.
 *
 * @param only empty for all
 */
record FieldChoice(@Nullable String label, List<String> only, List<String> dropped) {
    /** As {@link Encoding#startRecords} saves it. */
    static FieldChoice of(JsonNode encoding) {
        return new FieldChoice(
                encoding.path("label").textValue(),
                Encoding.texts(encoding.path("fields")),
                Encoding.texts(encoding.path("drop")));
    }

    boolean keeps(String name) {
        return !name.equals(label) && !dropped.contains(name) && (only.isEmpty() || only.contains(name));
    }

    /** The fields that the user has named. */
    List<String> named() {
        return Stream.of(Stream.ofNullable(label), only.stream(), dropped.stream())
                .flatMap(names -> names)
                .toList();
    }

    /** The fields that are kept and have a value. */
    ObjectNode record(ObjectNode row) {
        ObjectNode kept = row.objectNode();
        for (Map.Entry<String, JsonNode> field : row.properties()) {
            if (keeps(field.getKey()) && !RecordJson.isMissing(field.getValue())) {
                kept.set(field.getKey(), field.getValue());
            }
        }
        return kept;
    }
}
