package dev.assay.executor;

/**
 * One optimizer step.
 *
 * @param index how many steps the optimizer's state has seen: those of this round, or with {@code keepState} of all.
 *     Adam's bias correction counts from it.
 * @param seed the source of all randomness in this step, such as dropout's
 * @param scheduled the schedule's share in the learning rate, for a model that brings rates of its own
 */
public record Step(int index, long seed, double learningRate, Batch batch, double scheduled) {
    /** With no schedule. */
    public Step(int index, long seed, double learningRate, Batch batch) {
        this(index, seed, learningRate, batch, 1);
    }
}
