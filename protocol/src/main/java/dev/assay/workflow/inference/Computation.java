package dev.assay.workflow.inference;

import dev.assay.executor.ModelSpec;
import java.util.List;

/**
 * What a request has machines compute.
 *
 * @param batchRows the rows of every batch; a short one is padded, since each shape may take another kernel
 * @param files whether the model's own function makes a file of each row, in place of scores
 */
public record Computation(String executor, ModelSpec model, int batchRows, boolean files) {
    public static final int LARGEST_FILE_BYTES = 4 << 20;

    public int batches(int rows) {
        return (rows + batchRows - 1) / batchRows;
    }

    public long inputBytes(int rows) {
        return rows * values(model.inputShape()) * (model.tokens() > 0 ? Long.BYTES : Float.BYTES);
    }

    /** How many labels a row gets: one, or one at each position. */
    public int positions() {
        return Math.toIntExact(values(model.labelShape()));
    }

    /** The size of so many rows' scores, or the most that their files may have. */
    public long outputBytes(int rows) {
        return (long) rows * (files ? LARGEST_FILE_BYTES : (long) positions() * model.outputs() * Float.BYTES);
    }

    /** The most that a true result of so many rows takes in the store, with its framing and encryption. */
    public long largestUpload(int rows) {
        return outputBytes(rows) + outputBytes(rows) / 64 + (long) Integer.BYTES * batches(rows) + (64 << 10);
    }

    private static long values(List<Integer> shape) {
        return shape.stream().mapToLong(Integer::longValue).reduce(1, Math::multiplyExact);
    }
}
