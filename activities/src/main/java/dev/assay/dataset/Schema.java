package dev.assay.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import java.util.List;
import java.util.Map;

/**
 * What a row looks like. Packed, it is its input values in row-major order, then its class index as a 32-bit integer,
 * all little-endian.
 *
 * @param inputShape {@code [1, 28, 28]} for a grey image, {@code [64]} for a table
 * @param classes the labels, by class index
 * @param encoding how raw values became inputs, fitted on the training rows alone; it is saved with the model
 */
public record Schema(List<Integer> inputShape, Storage storage, List<String> classes, JsonNode encoding) {
    /** How an input value is stored. */
    public enum Storage {
        /** An unsigned byte, which the model sees divided by 255. */
        PIXEL(1),
        FLOAT(Float.BYTES);

        private final int bytes;

        Storage(int bytes) {
            this.bytes = bytes;
        }
    }

    /** A model's definition together with what these rows look like to an executor. */
    public ModelSpec modelSpec(Map<String, Object> definition, Optimizer optimizer) {
        return new ModelSpec(definition, inputShape, classes.size(), optimizer);
    }

    /** For regression, how many of the raw target's units one unit of the model's output stands for. */
    public double targetScale() {
        return 1;
    }

    public int inputValues() {
        return inputShape.stream().reduce(1, Math::multiplyExact);
    }

    public int rowBytes() {
        return inputValues() * storage.bytes + Integer.BYTES;
    }
}
