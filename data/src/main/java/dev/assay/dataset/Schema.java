package dev.assay.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Records;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a row looks like. Packed, it is its input values in row-major order, then its labels, all little-endian. A label
 * is a class index as a 32-bit integer or, for regression, a standardised 32-bit float.
 *
 * @param inputShape {@code [1, 28, 28]} for a grey image, {@code [64]} for a table, a mean length for records
 * @param tokens the size of the vocabulary where inputs are tokens, and otherwise 0
 * @param labelShape {@code []} for one label, {@code [64]} for one at each position
 * @param classes the labels, by class index; none for regression and for records without labels
 * @param encoding how raw values became inputs, fitted on the training rows alone; it is saved with the model
 */
public record Schema(
        List<Integer> inputShape,
        Storage storage,
        int tokens,
        List<Integer> labelShape,
        List<String> classes,
        JsonNode encoding) {
    /** How an input value is stored. */
    public enum Storage {
        /** An unsigned byte, which the model sees divided by 255. */
        PIXEL(1),
        FLOAT(Float.BYTES),
        TOKEN(Integer.BYTES),
        /** A byte of a JSON object. Rows differ in length, and the shape is their mean. */
        RECORD(1);

        private final int bytes;

        Storage(int bytes) {
            this.bytes = bytes;
        }
    }

    /** For rows of real numbers with one label each. */
    public Schema(List<Integer> inputShape, Storage storage, List<String> classes, JsonNode encoding) {
        this(inputShape, storage, 0, List.of(), classes, encoding);
    }

    /** A model's definition together with what these rows look like to an executor. */
    public ModelSpec modelSpec(Map<String, Object> definition, Optimizer optimizer) {
        return new ModelSpec(definition, inputShape, tokens, labelShape, classes.size(), optimizer, records());
    }

    /** Null where each row is a tensor. */
    public @Nullable Records records() {
        if (storage != Storage.RECORD) {
            return null;
        }
        return encoding.has("label") ? Records.LABELLED : Records.UNLABELLED;
    }

    /** Whether the label is a quantity. Records without labels have no classes either. */
    public boolean predictsQuantity() {
        return classes.isEmpty() && records() != Records.UNLABELLED;
    }

    /** For regression, how many of the raw target's units one unit of the model's output stands for. */
    public double targetScale() {
        return encoding.at("/target/scale").asDouble(1);
    }

    /** For regression, the raw target that an output of zero stands for. */
    public double targetMean() {
        return encoding.at("/target/mean").asDouble(0);
    }

    public int inputValues() {
        return values(inputShape);
    }

    public int labelValues() {
        return values(labelShape);
    }

    /** For records, of a usual row. */
    public int rowBytes() {
        return inputValues() * storage.bytes + labelValues() * Integer.BYTES;
    }

    public static int values(List<Integer> shape) {
        return shape.stream().reduce(1, Math::multiplyExact);
    }
}
