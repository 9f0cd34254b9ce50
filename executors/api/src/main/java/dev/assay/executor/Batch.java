package dev.assay.executor;

/**
 * Some rows.
 *
 * @param inputs {@code F32}, with the rows along the first dimension
 * @param labels {@code I64}, one class index for each row
 */
public record Batch(Tensor inputs, Tensor labels) {
    public int rows() {
        return inputs.shape().get(0);
    }
}
