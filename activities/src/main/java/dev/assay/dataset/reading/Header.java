package dev.assay.dataset.reading;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a table's columns are for.
 *
 * @param unnamed the indices of columns without a name, which must be empty
 */
record Header(Row row, List<Column> features, Column label, List<Integer> unnamed) {
    private static final List<String> USUAL_LABELS = List.of("label", "class", "target");

    /** A named column, by its index among a row's cells. */
    record Column(int index, String name) {
        Place in(Place place) {
            return place.column(index, name);
        }
    }

    static Header of(Row row, @Nullable String labelColumn, Place file) {
        Place place = file.line(row.line());
        int width = row.width();
        if (width - 1 > Limits.FEATURE_COLUMNS) {
            throw place.refuse(
                    "it has " + (width - 1) + " feature columns, over the limit of " + Limits.FEATURE_COLUMNS,
                    "Use fewer columns.");
        }
        Map<String, Column> byName = new LinkedHashMap<>();
        List<Integer> unnamed = new ArrayList<>();
        for (int index = 0; index < width; index++) {
            String name = Names.checked(row.cells().get(index), place.column(index));
            if (name.isEmpty()) {
                unnamed.add(index);
                continue;
            }
            Column twin = byName.put(name, new Column(index, name));
            if (twin != null) {
                throw place.column(index, name)
                        .refuse("column " + (twin.index() + 1) + " has the same name", "Rename or remove one of them.");
            }
        }
        List<Column> columns = List.copyOf(byName.values());
        if (columns.size() < 2) {
            throw place.refuse(
                    "the header names only one column", "Name a label column and at least one feature column.");
        }
        Column label = labelColumn == null ? usualLabel(columns, place) : namedLabel(columns, labelColumn, place);
        return new Header(
                row, columns.stream().filter(column -> !column.equals(label)).toList(), label, unnamed);
    }

    /** Whether a row holds the label's name, which shows it to be a header even if its other names are numbers. */
    static boolean namesLabel(Row row, @Nullable String labelColumn) {
        List<String> wanted = labelColumn == null ? USUAL_LABELS : List.of(Names.normalise(labelColumn));
        return row.cells().stream()
                .filter(cell -> !cell.isEmpty() && !Numbers.isNumber(cell))
                .map(Names::normalise)
                .anyMatch(name -> wanted.stream().anyMatch(name::equalsIgnoreCase));
    }

    /** Refuses a row whose cells do not line up with the names. */
    void requireFit(Row data, Place file) {
        int width = row.width();
        if (data.cells().size() < width || data.width() > width) {
            int cells = data.width() > width ? data.width() : data.cells().size();
            throw file.line(data.line())
                    .refuse(
                            "the row has " + cells + (cells == 1 ? " cell" : " cells") + ", but the header on line "
                                    + row.line() + " has " + width,
                            "Give each row one cell for each name, with quotes around a cell that holds the"
                                    + " separator, and remove rows that are not data.");
        }
        for (int index : unnamed) {
            if (!data.cells().get(index).isEmpty()) {
                throw file.line(row.line())
                        .column(index)
                        .refuse(
                                "the column has no name, but line " + data.line() + " has a value in it",
                                "Name it, or remove it if it numbers the rows (in pandas, save with index=False).");
            }
        }
    }

    private static Column usualLabel(List<Column> columns, Place place) {
        return USUAL_LABELS.stream()
                .flatMap(name -> find(columns, name, place).stream())
                .findFirst()
                .orElse(columns.get(columns.size() - 1));
    }

    private static Column namedLabel(List<Column> columns, String name, Place place) {
        return find(columns, Names.normalise(name), place)
                .orElseThrow(() -> place.refuse(
                        "the header has no column " + Excerpt.of(name), "Set data.label to one of " + list(columns)));
    }

    private static Optional<Column> find(List<Column> columns, String name, Place place) {
        List<Column> alike = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        Optional<Column> exact =
                alike.stream().filter(column -> column.name().equals(name)).findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw place.refuse(
                    "several columns are named " + Excerpt.of(name) + " but for letter case",
                    "Set data.label to exactly one of " + list(alike));
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    private static String list(List<Column> columns) {
        return Excerpt.of(columns.stream().map(Column::name).toList()) + ".";
    }
}
