package dev.assay.executor;

/**
 * Some rows, in the shapes that a {@link ModelSpec} gives.
 *
 * @param inputs {@code [rows, inputShape...]}: {@code F32}, or {@code I64} for tokens
 * @param labels {@code [rows, labelShape...]}, so one for each row or one at each position of a sequence: {@code I64}
 *     class indices, or {@code F32} for regression
 */
public record Batch(Tensor inputs, Tensor labels) {
    public int rows() {
        return inputs.shape().get(0);
    }
}
