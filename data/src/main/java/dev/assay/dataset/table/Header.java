package dev.assay.dataset.table;

import com.google.common.collect.Lists;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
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
    static Header of(Row row, boolean written, int width, Place file) {
        Place place = file.line(row.line());
        List<Column> columns = new ArrayList<>();
        Map<String, Integer> numbers = new HashMap<>();
        for (int index = 0; index < width; index++) {
            String name = written
                    ? Names.checked(row.cells().get(index), place.column(index, ""))
                    : Integer.toString(index + 1);
            columns.add(new Column(index, name, file));
            Integer twin = name.isEmpty() ? null : numbers.put(name, index + 1);
            if (twin != null) {
                String wayOut = "Rename or remove one of them. If this row is data, set data.header to false.";
                throw place.column(index, name).refuse("column " + twin + " has the same name", wayOut);
            }
        }
        return new Header(row, written, columns, place);
    }

    List<Column> named() {
        return columns.stream().filter(column -> !column.name().isEmpty()).toList();
    }

    /** The column that an option names, by its name or else by its number. */
    Column require(String name, String key) {
        Optional<Column> found = find(name, key);
        if (found.isPresent() || (name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) <= columns.size())) {
            return found.orElseGet(() -> columns.get(Integer.parseInt(name) - 1));
        }
        String subject = written ? "the header" : "the table was read as having no header, so it";
        String choices = written
                ? "one of " + list(named())
                : "a number from 1 to " + columns.size() + ", or set data.header to true.";
        String quoted = Excerpt.of(name);
        throw place.refuse(
                Fault.noColumn(quoted), subject + " has no column " + quoted, "Set " + key + " to " + choices);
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

    private static String list(List<Column> columns) {
        return Excerpt.of(Lists.transform(columns, Column::name)) + ".";
    }
}
