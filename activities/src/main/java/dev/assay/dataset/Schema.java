package dev.assay.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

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

    public int inputValues() {
        return inputShape.stream().reduce(1, Math::multiplyExact);
    }

    public int rowBytes() {
        return inputValues() * storage.bytes + Integer.BYTES;
    }
}
