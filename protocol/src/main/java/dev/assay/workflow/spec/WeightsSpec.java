package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The weights that a job starts from. The CLI reads {@code file} or {@code job} and adds {@code packed}, which is all
 * that the workflow uses.
 *
 * @param fresh the tensors and modules that start from the seed all the same, such as a new output layer
 */
public record WeightsSpec(
        @Nullable String file,
        @Nullable String job,
        List<String> fresh,
        @Nullable Weights packed) {
    public static final String PLACE = "model.weights";

    static WeightsSpec parse(Section weights) {
        weights.allowing("file", "job", "fresh", "packed");
        if (weights.has("file") && weights.has("job")) {
            throw weights.invalid("job", "cannot stand beside file. Keep one of the two.");
        }
        if (!weights.has("job") && !weights.has("packed")) {
            weights.require("file", "Name a safetensors file, or an earlier job as in weights: {job: digits-1}.");
        }
        return new WeightsSpec(
                weights.has("file") ? weights.text("file", "") : null,
                weights.has("job") ? weights.text("job", "") : null,
                weights.has("fresh") ? weights.names("fresh", "a list of names of tensors or modules") : List.of(),
                weights.has("packed") ? packed(weights) : null);
    }

    private static Weights packed(Section weights) {
        InvalidJobException damaged =
                weights.invalid("packed", "is damaged. Take it unchanged from 'assay check JOB --json'.");
        JsonNode packed = weights.get("packed");
        if (!packed.hasNonNull("sealed") || !packed.hasNonNull("sha256")) {
            throw damaged;
        }
        try {
            return Json.MAPPER.convertValue(packed, Weights.class);
        } catch (IllegalArgumentException e) {
            throw damaged;
        }
    }
}
