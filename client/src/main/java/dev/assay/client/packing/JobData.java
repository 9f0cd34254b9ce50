package dev.assay.client.packing;

import dev.assay.compute.model.CheckedRecipe;
import dev.assay.dataset.ModelInputs;
import dev.assay.executor.Tensors;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.WeightsSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's rows, as far as this machine can know them. */
sealed interface JobData permits PackedData, JobData.Resident {
    /** The model as it fits the rows, if that can be told here. */
    Optional<CheckedRecipe> fit();

    /** Weights for that model from these, with the layers that are listed started anew. */
    Tensors match(Safetensors.Contents given, List<String> fresh);

    DataChange changeFrom(ModelInputs earlier);

    /** Returns the manifest of what hosts have to fetch, if anything. */
    @Nullable
    Sealed pack(Vault vault) throws IOException;

    default void close() {}

    /** Rows that stay on their hosts. The coordinator fits the job to them, and requires weights to fit exactly. */
    record Resident() implements JobData {
        @Override
        public Optional<CheckedRecipe> fit() {
            return Optional.empty();
        }

        @Override
        public Tensors match(Safetensors.Contents given, List<String> fresh) {
            if (!fresh.isEmpty()) {
                throw new InvalidJobException(
                        WeightsSpec.PLACE + ".fresh",
                        "cannot be used with data.resident. Give weights for the whole model.");
            }
            return given.tensors();
        }

        @Override
        public DataChange changeFrom(ModelInputs earlier) {
            return new DataChange(Optional.empty(), false);
        }

        @Override
        public @Nullable Sealed pack(Vault vault) {
            return null;
        }
    }
}
