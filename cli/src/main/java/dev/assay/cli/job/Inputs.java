package dev.assay.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.dataset.Schema;
import dev.assay.workflow.message.Json;
import java.util.List;

/** The {@code inputs.json} beside a model: how raw values become its inputs, and what its outputs stand for. */
record Inputs(int version, List<Integer> inputShape, List<String> classes, JsonNode encoding) {
    static final String FILE = "inputs.json";

    static Inputs of(Schema schema) {
        // Through JSON and back, so that a number has the same type as in a document that was read.
        return new Inputs(
                1, schema.inputShape(), schema.classes(), Json.parse(Json.bytes(schema.encoding()), JsonNode.class));
    }
}
