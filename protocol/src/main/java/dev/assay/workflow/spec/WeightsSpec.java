package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Weights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The weights that a job starts from. The CLI reads {@code file} or {@code job} and adds {@code packed}, which is all
 * that the workflow uses.
 *
 * @param fresh the tensors and modules that start from the seed all the same, such as a new output layer
 */
public record WeightsSpec(
        @Nullable String file,
        @Nullable String job,
        List<String> fresh,
        @Nullable Weights packed) {
    public static final String PLACE = "model.weights";
}
