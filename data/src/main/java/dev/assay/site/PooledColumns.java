package dev.assay.site;

import com.google.common.collect.Maps;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Matches the sites' columns by name, and makes one feature of each that can be learnt from. */
final class PooledColumns {
    private final SortedMap<HostName, Survey> surveys;
    private final PooledScaling scaling;

    PooledColumns(SortedMap<HostName, Survey> surveys, PooledScaling scaling) {
        this.surveys = surveys;
        this.scaling = scaling;
    }

    /** In the order of the first site's columns. */
    List<Feature> features(List<String> notes) {
        Map<String, SortedMap<HostName, Survey.Column>> byName = new LinkedHashMap<>();
        surveys.forEach((host, survey) -> survey.columns()
                .forEach(column -> byName.computeIfAbsent(column.name(), name -> new TreeMap<>())
                        .put(host, column)));
        List<Feature> features = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        byName.forEach(
                (name, columns) -> feature(name, columns).ifPresentOrElse(features::add, () -> dropped.add(name)));
        if (!dropped.isEmpty()) {
            notes.add("Dropped these columns, which hold identifiers, free text, or too few values that " + Survey.CROWD
                    + " rows of a site share: " + Excerpt.of(dropped) + ".");
        }
        return features;
    }

    private Optional<Feature> feature(String name, SortedMap<HostName, Survey.Column> columns) {
        if (columns.values().stream()
                .allMatch(column -> column.type() == Survey.Type.EMPTY || column.type() == Survey.Type.UNUSABLE)) {
            return Optional.empty();
        }
        String quoted = Excerpt.of(name);
        Majority.requireAlike(
                Maps.transformEntries(surveys, (host, survey) -> columns.containsKey(host)),
                has -> (has ? "has a column " : "has no column ") + quoted,
                "Give all sites the same columns under the same names, or list those that they share in data.columns.");
        boolean marksMissing = columns.values().stream().anyMatch(Survey.Column::hasMissing);
        columns.values().removeIf(column -> column.type() == Survey.Type.EMPTY);
        Majority.requireAlike(
                columns,
                column -> "has " + contents(column.type()) + " in the column " + quoted,
                "Correct the column, give its type in data.types, or list it in data.drop.");
        ColumnType type =
                ColumnType.valueOf(columns.values().iterator().next().type().name());
        if (type == ColumnType.CATEGORY) {
            return Optional.of(categories(quoted, columns))
                    .filter(categories -> !categories.isEmpty())
                    .map(categories -> new Feature(name, type, null, new Scaling(0, 1), categories, marksMissing));
        }
        // Each site reads its dates in its own order. This one is for the rows that are predicted later.
        DateOrder order = Majority.of(columns, Survey.Column::dateOrder).orElse(null);
        return scaling.fit(name, 1, columns, Survey.Column::moments)
                .map(fitted -> new Feature(name, type, order, fitted, List.of(), marksMissing));
    }

    private static List<String> categories(String quoted, SortedMap<HostName, Survey.Column> columns) {
        SortedMap<String, String> byLook = new TreeMap<>();
        for (Survey.Column column : columns.values()) {
            column.categories().forEach(category -> byLook.putIfAbsent(Names.look(category), category));
        }
        if (byLook.size() > DataLimits.CATEGORIES) {
            String what = "categories in the column " + quoted;
            throw Majority.tooMany(
                    what, DataLimits.CATEGORIES, columns, Survey.Column::categories, "list the column in data.drop.");
        }
        return List.copyOf(byLook.values());
    }

    private static String contents(Survey.Type type) {
        return switch (type) {
            case NUMBER -> "numbers";
            case DATE -> "dates";
            case CATEGORY -> "text";
            case EMPTY -> "nothing";
            case UNUSABLE -> "identifiers or free text";
        };
    }
}
