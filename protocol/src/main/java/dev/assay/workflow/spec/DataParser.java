package dev.assay.workflow.spec;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a job's {@code data} section. */
final class DataParser {
    private DataParser() {}

    static DataSpec parse(Setting data) {
        List.of("path", "packed", "partition", "validation", "test").forEach(key -> data.refuseBeside(key, "resident"));
        Setting path = data.get("path");
        return new DataSpec(
                (data.has("resident") || data.has("packed") ? path : path.required()).text(),
                data.get("label").ifGiven(Setting::text),
                reading(data),
                partition(data.get("partition")),
                data.get("resident").ifGiven(Setting::text),
                data.get("packed").ifGiven(packed -> packed.packed(Sealed.class)),
                data.get("validation").ifGiven(Setting::text),
                data.get("test").ifGiven(Setting::text));
    }

    private static ReadingOptions reading(Setting data) {
        data.refuseBeside("drop", "columns");
        return new ReadingOptions(
                data.get("task").ifGiven(task -> task.choice(ReadingOptions.Task.class)),
                data.get("format").ifGiven(format -> format.choice(ReadingOptions.Format.class)),
                data.get("charset").ifGiven(Setting::text),
                data.get("separator").ifGiven(DataParser::mark),
                data.get("decimal").ifGiven(DataParser::mark),
                data.get("header").ifGiven(Setting::flag),
                data.get("columns").texts(),
                data.get("drop").texts(),
                types(data.get("types")),
                data.get("missing").ifGiven(Setting::texts),
                data.get("dateOrder").ifGiven(order -> order.choice(ReadingOptions.DateOrder.class)),
                data.get("inputs").ifGiven(Setting::text),
                data.get("tokens").ifGiven(Setting::flag),
                data.get("vocabulary").ifGiven(Setting::whole),
                data.get("context").ifGiven(Setting::whole),
                imageSize(data.get("imageSize")),
                data.get("channels").ifGiven(Setting::whole),
                data.get("skipUnreadable").ifGiven(Setting::flag));
    }

    private static char mark(Setting mark) {
        return switch (mark.value().asText()) {
            case "tab", "\\t" -> '\t';
            case "space" -> ' ';
            case "point" -> '.';
            case "comma" -> ',';
            default -> mark.value().asText().charAt(0);
        };
    }

    private static Map<String, ColumnType> types(Setting section) {
        Map<String, ColumnType> types = new TreeMap<>();
        for (Map.Entry<String, JsonNode> column : section.value().properties()) {
            types.put(column.getKey(), section.get(column.getKey()).required().choice(ColumnType.class));
        }
        return Collections.unmodifiableMap(types);
    }

    private static List<Integer> imageSize(Setting size) {
        List<Integer> sides = size.texts().stream().map(Integer::valueOf).toList();
        return sides.size() == 1 ? Collections.nCopies(2, sides.get(0)) : sides;
    }

    private static Partition partition(Setting partition) {
        if (partition.given().isObject() && partition.section().has("dirichlet")) {
            return new Partition(
                    Partition.Type.DIRICHLET, partition.get("dirichlet").number());
        }
        if (partition.given().isObject() || partition.given().asText().equals("dirichlet")) {
            throw partition.invalid("needs its concentration, as in partition: {dirichlet: 0.5}.");
        }
        return new Partition(partition.choice(Partition.Type.class), 0);
    }
}
