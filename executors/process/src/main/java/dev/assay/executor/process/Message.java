package dev.assay.executor.process;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.executor.Batch;
import dev.assay.executor.Tensors;
import java.util.Map;

/**
 * One message of the protocol.
 *
 * @param fields the header, with its {@code type}
 * @param groups the tensors, by the group that they belong to
 */
record Message(ObjectNode fields, Map<String, Tensors> groups) {
    static Message of(String type) {
        return of(type, Map.of());
    }

    static Message of(String type, Map<String, Tensors> groups) {
        return new Message(JsonNodeFactory.instance.objectNode().put("type", type), groups);
    }

    static Message of(String type, Batch batch) {
        return of(type, Map.of("batch", new Tensors(Map.of("inputs", batch.inputs(), "labels", batch.labels()))));
    }

    Message with(String field, Object value) {
        fields.putPOJO(field, value);
        return this;
    }

    String type() {
        return fields.path("type").asText();
    }

    Tensors group(String name) {
        return groups.getOrDefault(name, Tensors.EMPTY);
    }
}
