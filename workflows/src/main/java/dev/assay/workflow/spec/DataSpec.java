package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/** The rows. The CLI reads {@code path} and adds {@code packed}, which is all that the workflow uses. */
public record DataSpec(
        String path,
        @Nullable String label,
        ReadingOptions reading,
        @Nullable Sealed packed) {
    /** With everything else detected. */
    public DataSpec(String path, @Nullable String label, @Nullable Sealed packed) {
        this(path, label, ReadingOptions.DETECTED, packed);
    }

    /**
     * Reads a {@code data} section that stands outside a job.
     *
     * @throws InvalidJobException as in a job
     */
    public static DataSpec parse(JsonNode section) {
        return DataParser.parse(new Section("data", section));
    }
}
