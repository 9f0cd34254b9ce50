package dev.assay.site;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.encoding.Feature;
import dev.assay.dataset.reading.Excerpt;
import dev.assay.dataset.reading.Limits;
import dev.assay.dataset.reading.Names;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Matches the sites' columns by name, and makes one feature of each that can be learnt from. */
final class PooledColumns {
    private final SortedMap<HostName, Map<String, Survey.Column>> sites = new TreeMap<>();
    private final Set<String> names = new LinkedHashSet<>();
    private final PooledScaling scaling;

    PooledColumns(SortedMap<HostName, Survey> surveys, PooledScaling scaling) {
        this.scaling = scaling;
        surveys.forEach((host, survey) -> {
            sites.put(host, survey.columns().stream().collect(Collectors.toMap(Survey.Column::name, column -> column)));
            survey.columns().forEach(column -> names.add(column.name()));
        });
    }

    /** In the order of the first site's columns. */
    List<Feature> features(List<String> notes) {
        List<Feature> features = new ArrayList<>();
        List<String> dropped = new ArrayList<>();
        for (String name : names) {
            feature(name).ifPresentOrElse(features::add, () -> dropped.add(name));
        }
        if (!dropped.isEmpty()) {
            notes.add("Dropped these columns, which hold identifiers, free text, or too few values that " + Survey.CROWD
                    + " rows of a site share: " + Excerpt.of(dropped) + ".");
        }
        return features;
    }

    private Optional<Feature> feature(String name) {
        SortedMap<HostName, Survey.Column> columns = new TreeMap<>();
        sites.forEach(
                (host, site) -> Optional.ofNullable(site.get(name)).ifPresent(column -> columns.put(host, column)));
        if (columns.values().stream()
                .allMatch(column -> column.type() == Survey.Type.EMPTY || column.type() == Survey.Type.UNUSABLE)) {
            return Optional.empty();
        }
        String quoted = Excerpt.of(name);
        Majority.requireAlike(
                sites,
                site -> (site.containsKey(name) ? "has a column " : "has no column ") + quoted,
                "Give all sites the same columns under the same names, or list those that they share in data.columns.");
        boolean marksMissing = columns.values().stream().anyMatch(Survey.Column::hasMissing);
        columns.values().removeIf(column -> column.type() == Survey.Type.EMPTY);
        Majority.requireAlike(
                columns,
                column -> "has " + contents(column.type()) + " in the column " + quoted,
                "Correct the column, give its type in data.types, or list it in data.drop.");
        Survey.Type type =
                Majority.of(columns.values().stream().map(Survey.Column::type).toList());
        if (type == Survey.Type.CATEGORY) {
            List<String> categories = categories(name, columns);
            return categories.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Feature.OneHot(name, categories, marksMissing));
        }
        // Each site reads its dates in its own order. This one is for the rows that are predicted later.
        List<DateOrder> orders = columns.values().stream()
                .flatMap(column -> Stream.ofNullable(column.dateOrder()))
                .toList();
        return scaling.fit(
                        name,
                        1,
                        host -> columns.containsKey(host) ? columns.get(host).moments() : null)
                .map(fitted -> new Feature.Scaled(
                        name,
                        ColumnType.valueOf(type.name()),
                        orders.isEmpty() ? null : Majority.of(orders),
                        fitted,
                        marksMissing));
    }

    private static List<String> categories(String name, SortedMap<HostName, Survey.Column> columns) {
        SortedMap<String, String> byLook = new TreeMap<>();
        columns.values()
                .forEach(column ->
                        column.categories().forEach(category -> byLook.putIfAbsent(Names.look(category), category)));
        if (byLook.size() > Limits.CATEGORIES) {
            HostName most = Collections.max(
                            columns.entrySet(),
                            Comparator.comparingInt(
                                    site -> site.getValue().categories().size()))
                    .getKey();
            throw new InvalidDataException("together the sites have more categories in the column " + Excerpt.of(name)
                    + " than the limit of " + Limits.CATEGORIES + ", and host " + most
                    + " has the most. Group them, or list the column in data.drop.");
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
