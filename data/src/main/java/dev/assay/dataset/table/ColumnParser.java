package dev.assay.dataset.table;

import dev.assay.dataset.Fault;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ParsedRows.Variable;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import dev.assay.workflow.spec.ReadingOptions.DateOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns one feature column's cells into the doubles that are stored. */
final class ColumnParser {
    private final Column column;
    private final Variable variable;
    private final Map<String, Integer> byLook = new HashMap<>();
    private final Set<String> respelled = new TreeSet<>();

    ColumnParser(Column column, ColumnType type, @Nullable DateOrder dateOrder) {
        this.column = column;
        this.variable = new Variable(column.name(), column.place(), type, dateOrder, new ArrayList<>());
    }

    Column column() {
        return column;
    }

    boolean isOfNumbers() {
        return variable.type() == ColumnType.NUMBER;
    }

    double parse(Row row, Cells cells, NumberParser numbers) {
        return cells.value(row, column, variable.type(), variable.dateOrder(), numbers, name -> {
            int index = byLook.computeIfAbsent(Names.look(name), look -> admit(row));
            if (!variable.categories().get(index).equals(name)) {
                respelled.add(variable.categories().get(index));
            }
            return index;
        });
    }

    /** Describes what was parsed, once all rows are. */
    Variable finish(RowCollector rows) {
        if (!respelled.isEmpty()) {
            rows.note("In " + column.words() + ", took other spellings of these as the same category: "
                    + Excerpt.of(List.copyOf(respelled)) + ".");
        }
        return variable;
    }

    private int admit(Row row) {
        String text = row.cell(column);
        Place place = row.place(column);
        if (byLook.size() == DataLimits.CATEGORIES) {
            throw place.refuse(
                    Fault.TOO_MANY_CATEGORIES,
                    "the column has more categories than the limit of " + DataLimits.CATEGORIES,
                    "Group them, or leave the column out with data.drop.");
        }
        // Two stray quotes make one cell of all the rows between them.
        if (text.lines().count() > 1) {
            throw place.refuse(
                    "the category " + Excerpt.of(text) + " runs over several lines",
                    "Remove the line break or the stray quote before it, or leave the column out with data.drop.");
        }
        variable.categories().add(Names.checked(text, place));
        return byLook.size();
    }
}
