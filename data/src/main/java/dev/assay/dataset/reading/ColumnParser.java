package dev.assay.dataset.reading;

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
    private final Header.Column column;
    private final ColumnType type;
    private final @Nullable DateOrder dateOrder;
    private final Cells cells;
    private final Place file;
    private final Map<String, Integer> byLook = new HashMap<>();
    private final List<String> categories = new ArrayList<>();
    private final Set<String> respelled = new TreeSet<>();

    ColumnParser(Header.Column column, ColumnType type, @Nullable DateOrder dateOrder, Cells cells, Place file) {
        this.column = column;
        this.type = type;
        this.dateOrder = dateOrder;
        this.cells = cells;
        this.file = file;
    }

    double parse(Row row) {
        String text = row.cells().get(column.index());
        if (cells.isMissing(text)) {
            return Double.NaN;
        }
        return switch (type) {
            case NUMBER -> cells.value(text, row.line(), column);
            case DATE -> WrittenDate.days(text, dateOrder, () -> column.in(file.line(row.line())));
            case CATEGORY -> category(text, row.line());
        };
    }

    /** Describes what was parsed, once all rows are. */
    Variable finish(Reading reading) {
        if (!respelled.isEmpty()) {
            reading.note("In " + column.words() + ", took other spellings of these as the same category: "
                    + Excerpt.of(List.copyOf(respelled)) + ".");
        }
        return new Variable(column.name(), column.in(file), type, dateOrder, categories);
    }

    private int category(String text, long line) {
        String name = Names.normalise(text);
        int index = byLook.computeIfAbsent(Names.look(name), look -> admit(text, column.in(file.line(line))));
        if (!categories.get(index).equals(name)) {
            respelled.add(categories.get(index));
        }
        return index;
    }

    private int admit(String text, Place place) {
        if (categories.size() == Limits.CATEGORIES) {
            throw place.refuse(
                    "the column has more categories than the limit of " + Limits.CATEGORIES,
                    "Group them, or leave the column out with data.drop.");
        }
        // Two stray quotes make one cell of all the rows between them.
        if (text.lines().count() > 1) {
            throw place.refuse(
                    "the category " + Excerpt.of(text) + " runs over several lines",
                    "Remove the line break or the stray quote before it, or leave the column out with data.drop.");
        }
        categories.add(Names.checked(text, place));
        return categories.size() - 1;
    }
}
