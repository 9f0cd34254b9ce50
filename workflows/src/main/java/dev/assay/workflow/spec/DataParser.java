package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job's {@code data} section. */
final class DataParser {
    private DataParser() {}

    static DataSpec parse(Section data) {
        data.allowing(Stream.concat(
                        Stream.of("path", "label", "partition", "resident", "packed"), ReadingParser.KEYS.stream())
                .toArray(String[]::new));
        JobParser.only(data, "partition", "iid");
        JobParser.unsupported(data, "resident");
        if (!data.has("packed")) {
            data.require("path", "Name the file or the folder that holds the data.");
        }
        return new DataSpec(
                data.text("path", ""),
                data.has("label") ? data.text("label", "") : null,
                ReadingParser.parse(data),
                packed(data));
    }

    private static @Nullable Sealed packed(Section data) {
        try {
            return data.has("packed") ? Json.MAPPER.convertValue(data.get("packed"), Sealed.class) : null;
        } catch (IllegalArgumentException e) {
            throw data.invalid("packed", "is damaged. Take it unchanged from 'assay check JOB --json'.");
        }
    }
}
