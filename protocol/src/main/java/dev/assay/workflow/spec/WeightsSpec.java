package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The weights that a job starts from. The CLI reads {@code file} or {@code job} and adds {@code packed}, which is all
 * that the workflow uses.
 *
 * @param fresh the tensors and modules that start from the seed all the same, such as a new output layer
 * @param keepEncoding true if the rows are encoded as those were that the weights were trained on, and else missing
 */
public record WeightsSpec(
        @Nullable String file,
        @Nullable String job,
        List<String> fresh,
        @Nullable Weights packed,
        @Nullable Boolean keepEncoding) {
    public static final String PLACE = "model.weights";

    /** For rows that are encoded afresh. */
    public WeightsSpec(@Nullable String file, @Nullable String job, List<String> fresh, @Nullable Weights packed) {
        this(file, job, fresh, packed, null);
    }

    public WeightsSpec with(Weights stored) {
        return new WeightsSpec(file, job, fresh, stored, keepEncoding);
    }
}
