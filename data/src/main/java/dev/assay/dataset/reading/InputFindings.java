package dev.assay.dataset.reading;

import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How the rows to predict on differ from those that the model was trained on.
 *
 * @param columns those of the model's that have a value which is not usual
 * @param notes what else was assumed or left out
 */
public record InputFindings(long rows, List<ColumnCounts> columns, List<String> notes) {
    /** A number is far out beyond so many standard deviations from the training rows' mean. */
    public static final int FAR_OUT = 10;

    /**
     * One column's unusual values.
     *
     * @param examples some of the unknown categories
     * @param known the categories that the model has
     */
    public record ColumnCounts(
            String name, long missing, long unknown, long farOut, List<String> examples, List<String> known) {}

    /** For the user to see. */
    public List<String> allNotes() {
        return Stream.concat(notes.stream(), columns.stream().map(this::words)).toList();
    }

    /** Refuses the columns in which the model knows no value, since it would predict as if they were not there. */
    public void requireKnownColumns(Place place, String wayOut) {
        List<String> causes = columns.stream()
                .filter(column -> column.unknown > 0 && column.unknown + column.missing == rows)
                .map(column -> "the column " + Excerpt.of(column.name)
                        + " holds only categories that training never saw, such as " + Excerpt.of(column.examples)
                        + ", and the model knows " + Excerpt.of(column.known))
                .toList();
        if (!causes.isEmpty()) {
            throw place.refuse(Fault.UNKNOWN_CATEGORIES, String.join("; ", causes), wayOut);
        }
    }

    private String words(ColumnCounts column) {
        List<String> counts = new ArrayList<>();
        if (column.unknown > 0) {
            counts.add(
                    column.unknown + " with a category that training never saw (" + Excerpt.of(column.examples) + ")");
        }
        if (column.missing > 0) {
            counts.add(column.missing + " without a value");
        }
        if (column.farOut > 0) {
            counts.add(column.farOut + " over " + FAR_OUT + " standard deviations from the training mean");
        }
        return "Of " + rows + (rows == 1 ? " row" : " rows") + ", the column " + Excerpt.of(column.name) + " has "
                + String.join(" and ", counts) + ".";
    }
}
