package dev.assay.dataset.reading;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A table's columns. Without a header they are named by their numbers, from 1.
 *
 * @param row the header, or the first row of a table that has none
 */
record Header(Row row, boolean written, List<Column> columns, Place place) {
    /** A column, by its index among a row's cells. Its name may be empty. */
    record Column(int index, String name) {
        Place in(Place place) {
            return name.isEmpty() || name.equals(Integer.toString(index + 1))
                    ? place.column(index)
                    : place.column(index, name);
        }

        String words() {
            return "column " + (name.isEmpty() ? Integer.toString(index + 1) : Excerpt.of(name));
        }
    }

    static Header of(Row row, Layout layout, Place file) {
        Place place = file.line(row.line());
        int width = layout.hasHeader() ? row.width() : layout.width();
        List<Column> columns = new ArrayList<>();
        Map<String, Column> byName = new HashMap<>();
        for (int index = 0; index < width; index++) {
            String name = layout.hasHeader()
                    ? Names.checked(row.cells().get(index), place.column(index))
                    : Integer.toString(index + 1);
            columns.add(new Column(index, name));
            Column twin = name.isEmpty() ? null : byName.put(name, columns.get(index));
            if (twin != null) {
                throw place.column(index, name)
                        .refuse(
                                "column " + (twin.index() + 1) + " has the same name",
                                "Rename or remove one of them. If this row is data, set data.header to false.");
            }
        }
        return new Header(row, layout.hasHeader(), columns, place);
    }

    List<Column> named() {
        return columns.stream().filter(column -> !column.name().isEmpty()).toList();
    }

    /** The column that an option names, by its name or else by its number. */
    Column require(String name, String key) {
        boolean numbers = name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) <= columns.size();
        return find(name, key)
                .or(() -> numbers ? Optional.of(columns.get(Integer.parseInt(name) - 1)) : Optional.empty())
                .orElseThrow(() -> written
                        ? place.refuse(
                                "the header has no column " + Excerpt.of(name),
                                "Set " + key + " to one of " + list(named()))
                        : place.refuse(
                                "the table was read as having no header, so it has no column " + Excerpt.of(name),
                                "Set " + key + " to a number from 1 to " + columns.size()
                                        + ", or set data.header to true."));
    }

    /** The column of this name, exactly or else ignoring case. */
    Optional<Column> find(String name, String key) {
        String wanted = Names.normalise(name);
        List<Column> alike = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(wanted))
                .toList();
        Optional<Column> exact =
                alike.stream().filter(column -> column.name().equals(wanted)).findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw place.refuse(
                    "several columns are named " + Excerpt.of(wanted) + " but for letter case",
                    "Set " + key + " to exactly one of " + list(alike));
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    /** Refuses a row whose cells do not line up with the columns. */
    void requireFit(Row data, Place file) {
        int width = columns.size();
        if (data.cells().size() < width || data.width() > width) {
            int cells = data.width() > width ? data.width() : data.cells().size();
            throw file.line(data.line())
                    .refuse(
                            "the row has " + cells + (cells == 1 ? " cell" : " cells") + ", but the "
                                    + (written ? "header on line " + row.line() : "table") + " has " + width,
                            "Give each row one cell for each column, with quotes around a cell that holds the"
                                    + " separator, and remove rows that are not data. If cells were split at the wrong"
                                    + " mark, set data.separator.");
        }
        if (written && data.cells().equals(row.cells())) {
            throw file.line(data.line())
                    .refuse("the header is repeated", "Remove this row, or set data.header to false if both are data.");
        }
    }

    private static String list(List<Column> columns) {
        return Excerpt.of(columns.stream().map(Column::name).toList()) + ".";
    }
}
