package dev.assay.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.message.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The {@code inputs.json} beside a model: how raw values become its inputs, and what its outputs stand for. */
public record ModelInputs(int version, List<Integer> inputShape, List<String> classes, JsonNode encoding) {
    public static final String FILE = "inputs.json";

    /** The model that it lies beside. */
    public static final String MODEL_FILE = "model.safetensors";

    /** What Assay wrote beside a model, if this is one of its own. Another program's file of that name tells nothing. */
    public static Optional<ModelInputs> read(Path file) {
        try {
            JsonNode document = Json.MAPPER.readTree(file.toFile());
            return document.hasNonNull("classes")
                            && document.hasNonNull("encoding")
                            && document.hasNonNull("inputShape")
                    ? Optional.of(Json.MAPPER.treeToValue(document, ModelInputs.class))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public static ModelInputs of(Schema schema) {
        // Through JSON and back, so that a number has the same type as in a document that was read.
        return new ModelInputs(
                1, schema.inputShape(), schema.classes(), Json.parse(Json.bytes(schema.encoding()), JsonNode.class));
    }
}
