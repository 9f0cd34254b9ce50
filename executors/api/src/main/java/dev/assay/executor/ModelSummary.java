package dev.assay.executor;

/**
 * The size of a model.
 *
 * @param parameters how many numbers are trained
 * @param trainingFlopsPerRow floating-point operations of the forward and backward pass over one row
 */
public record ModelSummary(long parameters, long trainingFlopsPerRow) {}
