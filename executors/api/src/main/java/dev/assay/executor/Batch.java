package dev.assay.executor;

/**
 * Some rows.
 *
 * @param inputs {@code F32}, or {@code I64} for tokens, with the rows along the first dimension
 * @param labels {@code I64} class indices, or {@code F32} for regression, with the rows along the first dimension
 */
public record Batch(Tensor inputs, Tensor labels) {
    public int rows() {
        return inputs.shape().get(0);
    }
}
