package dev.assay.executor;

/**
 * All that training needs to go on from a segment boundary.
 *
 * @param weights the parameters and the buffers
 * @param optimizer the optimizer's state, named as the executor likes; empty at the start of a round
 */
public record Checkpoint(Tensors weights, Tensors optimizer) {
    /** The state at the start of a round. */
    public static Checkpoint fresh(Tensors weights) {
        return new Checkpoint(weights, Tensors.EMPTY);
    }
}
