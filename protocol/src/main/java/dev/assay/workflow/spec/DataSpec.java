package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/**
 * The rows. The CLI reads {@code path} and adds {@code packed}, which is all that the workflow uses.
 *
 * @param resident in place of both, the name of a dataset that stays on the hosts that hold it
 */
public record DataSpec(
        String path,
        @Nullable String label,
        ReadingOptions reading,
        Partition partition,
        @Nullable String resident,
        @Nullable Sealed packed) {
    /** With everything else detected. */
    public DataSpec(String path, @Nullable String label, @Nullable Sealed packed) {
        this(path, label, ReadingOptions.DETECTED, Partition.IID, null, packed);
    }

    /**
     * Reads a {@code data} section that stands outside a job.
     *
     * @throws InvalidJobException as in a job
     */
    public static DataSpec parse(JsonNode section) {
        return DataParser.parse(new Setting("data", section, Rule.JOB.of("data")).section());
    }
}
