package dev.assay.executor;

import java.util.List;

/**
 * The size of a model.
 *
 * @param parameters how many numbers are trained
 * @param trainingFlopsPerRow floating-point operations of the forward and backward pass over one row
 * @param buffers the names of the tensors that no gradient changes, such as batch normalisation's statistics. Codecs
 *     and outer optimizers leave them alone.
 */
public record ModelSummary(long parameters, long trainingFlopsPerRow, List<String> buffers) {
    /** For a model without buffers. */
    public ModelSummary(long parameters, long trainingFlopsPerRow) {
        this(parameters, trainingFlopsPerRow, List.of());
    }
}
