package dev.assay.executor;

/**
 * All that training needs to go on from a segment boundary.
 *
 * @param weights the parameters and the buffers
 * @param optimizer the optimizer's state; empty at the start of a round, unless the job keeps it.
 *     Verification can bound a lie in it only under
 *     a weight's name with {@code .momentum_buffer}, {@code .exp_avg}, {@code .exp_avg_sq} or {@code .anchor}
 */
public record Checkpoint(Tensors weights, Tensors optimizer) {
    /** The state at the start of a round. */
    public static Checkpoint fresh(Tensors weights) {
        return new Checkpoint(weights, Tensors.EMPTY);
    }
}
