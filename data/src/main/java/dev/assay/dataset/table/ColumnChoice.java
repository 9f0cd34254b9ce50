package dev.assay.dataset.table;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.assay.dataset.files.Place;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user's options make of a table's columns.
 *
 * @param labelIsCertain false where the label is only the last column
 * @param candidates the columns that may become features, in the file's order
 * @param kept those that the user named, and that are never dropped
 */
record ColumnChoice(
        Column label,
        boolean labelIsCertain,
        List<Column> candidates,
        Set<Column> kept,
        Map<Column, ColumnType> types) {
    static ColumnChoice of(Header whole, @Nullable String named, ReadingOptions options) {
        Set<Column> dropped = whole.dropped(options.drop());
        Header header = whole.preferringOthersTo(dropped);
        Set<Column> kept = options.columns().stream()
                .map(name -> header.require(name, "data.columns"))
                .collect(toSet());
        Map<Column, ColumnType> types = new HashMap<>();
        options.types().forEach((name, type) -> types.put(header.require(name, "data.types"), type));
        List<Column> usable =
                header.named().stream().filter(not(dropped::contains)).toList();
        if (usable.size() < 2) {
            String cause = "the table has fewer than two named columns"
                    + (dropped.isEmpty() ? "" : " besides those in data.drop");
            throw header.place().refuse(cause, "Name a label column and at least one feature column.");
        }
        Optional<Column> certain = named != null
                ? Optional.of(header.require(named, "data.label"))
                : SeparatedTable.USUAL_LABELS.stream()
                        .flatMap(name -> header.find(name, "data.label").stream())
                        .filter(usable::contains)
                        .findFirst();
        Column label = certain.orElse(usable.get(usable.size() - 1));
        if (dropped.contains(whole.columns().get(label.index())) || types.containsKey(label)) {
            Place place = label.place(header.row().line());
            throw place.refuse(
                    "this is the label, and data.drop and data.types are for features",
                    "Take it out of them. To say what the label is, set data.task.");
        }
        List<Column> candidates = whole.columns().stream()
                .filter(column -> !column.equals(label) && !dropped.contains(column))
                .filter(column -> kept.isEmpty() || kept.contains(column))
                .toList();
        return new ColumnChoice(label, certain.isPresent(), candidates, kept, types);
    }
}
