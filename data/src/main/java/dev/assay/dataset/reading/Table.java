package dev.assay.dataset.reading;

import com.google.common.base.CharMatcher;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A text file of rows and columns, which can be gone through more than once. */
record Table(TextFile text, Layout layout, Header header, List<String> notes) {
    /** The known names are those that columns are expected to have. */
    static Table open(Path path, ReadingOptions options, List<String> knownNames) {
        TextFile text = TextFile.table(path, options.charset());
        Layout layout = Layout.detect(
                text, options, knownNames.stream().map(Names::normalise).toList());
        List<String> notes = new ArrayList<>(text.note().stream().toList());
        try (RowReader reader = new RowReader(text, layout.separator())) {
            Row first = reader.skipTo(layout.firstLine());
            if (reader.rowsRead() > 1) {
                notes.add("Skipped the text above the " + (layout.hasHeader() ? "header" : "first row") + " on line "
                        + first.line() + ".");
            }
            if (options.header() == null && !layout.hasHeader()) {
                notes.add("Took line " + first.line()
                        + " as data, and numbered the columns from 1. If it is a header, set data.header to true.");
            } else if (options.header() == null && first.numbers() > 0) {
                notes.add("Took line " + first.line() + " as the header, although some of its names are numbers.");
            }
            return new Table(text, layout, Header.of(first, layout, Place.of(path)), notes);
        }
    }

    /** A table to learn from, whose header is expected to have the given label or else a usual one. */
    static Table withLabel(Path path, @Nullable String label, ReadingOptions options) {
        return open(path, options, label == null ? ColumnChoice.USUAL_LABELS : List.of(label));
    }

    /** A file that is one column under the one known name. It has no separator by which a layout could be detected. */
    static Optional<Table> ofOneColumn(Path path, ReadingOptions options, List<String> knownNames) {
        if (knownNames.size() != 1) {
            return Optional.empty();
        }
        TextFile text = TextFile.table(path, options.charset());
        String first = TextFile.head(path).lines().findFirst().orElse("");
        if (CharMatcher.anyOf(",;\t|").matchesAnyOf(first)) {
            return Optional.empty();
        }
        try (RowReader reader = new RowReader(text, '\t')) {
            return Optional.ofNullable(reader.next())
                    .filter(row -> Names.normalise(row.cells().get(0)).equalsIgnoreCase(knownNames.get(0)))
                    .map(row -> {
                        Layout layout = new Layout('\t', row.line(), true, 1);
                        return new Table(text, layout, Header.of(row, layout, Place.of(path)), List.of());
                    });
        }
    }

    Place place() {
        return Place.of(text.path());
    }

    /** Visits the rows of data, each of which has a cell for every column. */
    void forEach(Consumer<Row> visitor) {
        Place place = place();
        try (RowReader reader = new RowReader(text, layout.separator())) {
            Row first = reader.skipTo(layout.firstLine());
            for (Row row = layout.hasHeader() ? reader.next() : first; row != null; row = reader.next()) {
                header.requireFit(row, place);
                visitor.accept(row);
            }
        }
    }
}
