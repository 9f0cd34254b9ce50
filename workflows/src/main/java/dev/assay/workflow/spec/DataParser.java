package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import org.jspecify.annotations.Nullable;

/** Reads a job's {@code data} section. */
final class DataParser {
    private DataParser() {}

    static DataSpec parse(Section data) {
        data.allowing("path", "label", "partition", "resident", "packed");
        JobParser.only(data, "partition", "iid");
        JobParser.unsupported(data, "resident");
        if (!data.has("packed")) {
            data.require("path", "Name a CSV file or a folder of IDX files.");
        }
        return new DataSpec(data.text("path", ""), data.has("label") ? data.text("label", "") : null, packed(data));
    }

    private static @Nullable Sealed packed(Section data) {
        try {
            return data.has("packed") ? Json.MAPPER.convertValue(data.get("packed"), Sealed.class) : null;
        } catch (IllegalArgumentException e) {
            throw data.invalid("packed", "is damaged. Take it unchanged from 'assay check JOB --json'.");
        }
    }
}
