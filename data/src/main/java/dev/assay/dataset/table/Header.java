package dev.assay.dataset.table;

import com.google.common.collect.Lists;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table's columns. Without a header they are named by their numbers, from 1.
 *
 * @param row the header, or the first row of a table that has none
 */
record Header(Row row, boolean written, List<Column> columns, Place place) {
    static final String DROP_A_TWIN =
            "Rename one of them, or leave it out by its number in data.drop. If this row is data, set data.header to false.";

    static Header of(Row row, boolean written, int width, Place file) {
        Place place = file.line(row.line());
        List<Column> columns = new ArrayList<>();

        for (int index = 0; index < width; index++) {
            String name = written
                    ? Names.checked(row.cells().get(index), place.column(index, ""))
                    : Integer.toString(index + 1);
            columns.add(new Column(index, name, file));
        }
        return new Header(row, written, columns, place);
    }

    List<Column> named() {
        return columns.stream().filter(column -> !column.name().isEmpty()).toList();
    }

    /** Refuses a name that two of these columns have. */
    void requireDistinct(List<Column> used, String wayOut) {
        Map<String, Column> byName = new HashMap<>();
        for (Column column : used) {
            Column twin = byName.put(column.name(), column);
            if (twin != null) {
                throw column.place(row.line())
                        .refuse(Fault.REPEATED_NAME, "column " + (twin.index() + 1) + " has the same name", wayOut);
            }
        }
    }

    /** The columns that {@code data.drop} names. A repeated name stands for all that have it. */
    Set<Column> dropped(List<String> names) {
        Set<Column> dropped = new HashSet<>();
        for (String name : names) {
            List<Column> exact = exactly(Names.normalise(name));
            dropped.addAll(exact.isEmpty() ? List.of(require(name, "data.drop")) : exact);
        }
        return dropped;
    }

    /** In the header that this returns, a repeated name stands for the column that is not dropped. */
    Header preferringOthersTo(Set<Column> dropped) {
        List<Column> renamed = columns.stream()
                .map(column ->
                        dropped.contains(column) && exactly(column.name()).size() > 1
                                ? new Column(column.index(), "", column.file())
                                : column)
                .toList();
        return new Header(row, written, renamed, place);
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
        List<Column> same = exactly(wanted);
        requireDistinct(same, DROP_A_TWIN);
        Optional<Column> exact = same.stream().findFirst();
        if (exact.isEmpty() && alike.size() > 1) {
            throw place.refuse(
                    "several columns are named " + Excerpt.of(wanted) + " but for letter case",
                    "Set " + key + " to exactly one of " + list(alike));
        }
        return exact.or(() -> alike.stream().findFirst());
    }

    private List<Column> exactly(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).toList();
    }

    private static String list(List<Column> columns) {
        return Excerpt.of(Lists.transform(columns, Column::name)) + ".";
    }
}
