package dev.assay.dataset.reading;

import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the user's options make of a table's columns.
 *
 * @param labelIsCertain false where the label is only the last column
 * @param candidates the columns that may become features, in the file's order
 * @param insisted those that the user named, and that are never dropped
 */
record ColumnChoice(
        Header.Column label,
        boolean labelIsCertain,
        List<Header.Column> candidates,
        Set<Header.Column> insisted,
        Map<Header.Column, ColumnType> types) {
    static final List<String> USUAL_LABELS = List.of("label", "class", "target");

    static ColumnChoice of(Header header, Reading reading) {
        ReadingOptions options = reading.options();
        Set<Header.Column> kept = find(header, options.columns(), "data.columns");
        Set<Header.Column> dropped = find(header, options.drop(), "data.drop");
        Map<Header.Column, ColumnType> types = new HashMap<>();
        options.types().forEach((name, type) -> types.put(header.require(name, "data.types"), type));
        List<Header.Column> named = header.named().stream()
                .filter(column -> !dropped.contains(column))
                .toList();
        if (named.size() < 2) {
            throw header.place()
                    .refuse(
                            "the table has fewer than two named columns"
                                    + (dropped.isEmpty() ? "" : " besides those in data.drop"),
                            "Name a label column and at least one feature column.");
        }
        Optional<Header.Column> certain = reading.label() != null
                ? Optional.of(header.require(reading.label(), "data.label"))
                : USUAL_LABELS.stream()
                        .flatMap(name -> header.find(name, "data.label").stream())
                        .filter(named::contains)
                        .findFirst();
        Header.Column label = certain.orElse(named.get(named.size() - 1));
        if (reading.label() == null) {
            reading.note("Took the " + label.words() + " as the label. Set data.label to choose another.");
        }
        if (dropped.contains(label) || types.containsKey(label)) {
            throw label.in(header.place())
                    .refuse(
                            "this is the label, and data.drop and data.types are for features",
                            "Take it out of them. To say what the label is, set data.task.");
        }
        List<Header.Column> candidates = header.columns().stream()
                .filter(column -> !column.equals(label) && !dropped.contains(column))
                .filter(column -> kept.isEmpty() || kept.contains(column))
                .toList();
        Set<Header.Column> insisted = new HashSet<>(kept);
        insisted.addAll(types.keySet());
        return new ColumnChoice(label, certain.isPresent(), candidates, insisted, types);
    }

    private static Set<Header.Column> find(Header header, List<String> names, String key) {
        return names.stream().map(name -> header.require(name, key)).collect(Collectors.toSet());
    }
}
