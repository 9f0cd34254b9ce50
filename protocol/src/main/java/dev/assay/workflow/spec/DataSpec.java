package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import org.jspecify.annotations.Nullable;

/**
 * The rows. The CLI reads {@code path} and adds {@code packed}, which is all that the workflow uses.
 *
 * @param resident in place of both, the name of a dataset that stays on the hosts that hold it
 * @param validation the path of the owner's own held-out rows
 * @param test the path of rows that only the delivered model is scored on
 */
public record DataSpec(
        String path,
        @Nullable String label,
        ReadingOptions reading,
        Partition partition,
        @Nullable String resident,
        @Nullable Sealed packed,
        @Nullable String validation,
        @Nullable String test) {

    /** With none of the owner's own splits. */
    public DataSpec(
            String path,
            @Nullable String label,
            ReadingOptions reading,
            Partition partition,
            @Nullable String resident,
            @Nullable Sealed packed) {
        this(path, label, reading, partition, resident, packed, null, null);
    }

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

    /** The same files, read in another way. */
    public DataSpec readAs(@Nullable String otherLabel, ReadingOptions other) {
        return new DataSpec(path, otherLabel, other, partition, resident, packed, validation, test);
    }
}
