package dev.assay.dataset.records;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ColumnSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Which fields the rows have, how often and of what type. */
final class FieldCounts {
    private final SortedMap<String, Count> fields = new TreeMap<>();
    private long rows;

    private static final class Count {
        private String type = "empty";
        private long values;
    }

    void add(ObjectNode row, Supplier<Place> place) {
        rows++;
        for (Map.Entry<String, JsonNode> field : row.properties()) {
            Count count = fields.computeIfAbsent(field.getKey(), name -> {
                Names.checked(name, place.get());
                DataLimits.requireColumnsFit(fields.size() + 1, place.get());
                return new Count();
            });
            if (!RecordJson.isMissing(field.getValue())) {
                String type = field.getValue().getNodeType().name().toLowerCase(Locale.ROOT);
                count.type = count.values++ == 0 || count.type.equals(type) ? type : "mixed";
            }
        }
    }

    /** Refuses a name in an option that no row has. */
    void require(List<String> names, String key, Place place) {
        for (String name : names) {
            if (rows > 0 && !fields.containsKey(name)) {
                throw place.refuse(
                        Fault.noColumn(Excerpt.of(name)),
                        "no record has the field " + Excerpt.of(name),
                        "Set " + key + " to one of " + Excerpt.of(List.copyOf(fields.keySet())) + ".");
            }
        }
    }

    List<ColumnSummary> summaries(FieldChoice choice) {
        List<ColumnSummary> summaries = new ArrayList<>();
        fields.forEach((name, count) -> {
            boolean label = name.equals(choice.label());
            summaries.add(
                    label || choice.keeps(name)
                            ? new ColumnSummary(name, count.type, label ? "label" : "feature", rows - count.values)
                            : new ColumnSummary(name, "unread", "dropped", 0));
        });
        return summaries;
    }
}
