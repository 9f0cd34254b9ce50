package dev.assay.workflow.spec;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a job's {@code data} section. */
final class DataParser {
    private DataParser() {}

    static DataSpec parse(Section data) {
        data.allowing(Stream.concat(
                        Stream.of("path", "label", "partition", "resident", "packed"), ReadingOptions.KEYS.stream())
                .toArray(String[]::new));
        if (data.has("resident")) {
            for (String key : List.of("path", "packed", "partition")) {
                if (data.has(key)) {
                    throw data.invalid(
                            key,
                            "cannot stand beside resident, whose rows stay on their hosts. Remove one of the two.");
                }
            }
        } else if (!data.has("packed")) {
            data.require("path", "Name the file or the folder that holds the data.");
        }
        return new DataSpec(
                data.text("path", ""),
                data.has("label") ? data.text("label", "") : null,
                ReadingParser.parse(data),
                partition(data),
                data.has("resident") ? data.text("resident", "") : null,
                packed(data));
    }

    private static Partition partition(Section data) {
        if (data.get("partition").isObject() || data.get("partition").asText().equals("dirichlet")) {
            Section skew =
                    data.get("partition").isObject() ? data.section("partition").allowing("dirichlet") : null;
            if (skew == null || !skew.has("dirichlet")) {
                throw data.invalid("partition", "needs its concentration, as in partition: {dirichlet: 0.5}.");
            }
            return new Partition(Partition.Type.DIRICHLET, skew.number("dirichlet", 1, Section.Range.POSITIVE));
        }
        return data.choice("partition", "iid", "iid", "byLabel", "dirichlet").equals("iid")
                ? Partition.IID
                : new Partition(Partition.Type.BY_LABEL, 0);
    }

    private static @Nullable Sealed packed(Section data) {
        try {
            return data.has("packed") ? Json.MAPPER.convertValue(data.get("packed"), Sealed.class) : null;
        } catch (IllegalArgumentException e) {
            throw data.invalid("packed", "is damaged. Take it unchanged from 'assay check JOB --json'.");
        }
    }
}
