package dev.assay.executor;

/**
 * One optimizer step.
 *
 * @param index how many steps of this round came before it; Adam's bias correction counts from it
 * @param seed the source of all randomness in this step, such as dropout's
 */
public record Step(int index, long seed, double learningRate, Batch batch) {}
