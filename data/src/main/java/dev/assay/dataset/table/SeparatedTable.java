package dev.assay.dataset.table;

import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.TextFile;
import dev.assay.dataset.rows.OtherFormat;
import dev.assay.dataset.rows.Source;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A text file of rows and columns, which can be gone through more than once. */
record SeparatedTable(RowReader reader, Header header, List<String> layoutNotes) {
    static final List<String> USUAL_LABELS = List.of("label", "class", "target");

    static TextFile text(Source source) {
        return OtherFormat.text(
                source,
                "a CSV table",
                new OtherFormat("(?i)\\s*<(!doctype|html|\\?xml)", "HTML or XML", "Download the raw CSV file."),
                new OtherFormat(
                        "\\s*(\\[\\s*)?\\{\\s*\"",
                        "JSON",
                        "Save the table as CSV. To train on records, end its name in .jsonl."));
    }

    /** A table to learn from, whose header is expected to have the given label or else a usual one. */
    static SeparatedTable withLabel(Source source) {
        List<String> names = source.label() == null ? USUAL_LABELS : List.of(source.label());
        return TableLayout.detect(text(source), source.options(), names);
    }

    Place place() {
        return reader.place();
    }

    /** Ask for them once the rows have been read. */
    List<String> notes() {
        return Stream.concat(reader.file().note().stream(), layoutNotes.stream())
                .toList();
    }

    /** Visits the rows of data, each of which has a cell for every column. */
    void forEach(Consumer<Row> visitor) {
        forEach(Long.MAX_VALUE, visitor);
    }

    /** The same for at most so many. */
    void forEach(long most, Consumer<Row> visitor) {
        int width = header.columns().size();
        Row first = header.row();
        reader.read(first.line() + (header.written() ? 1 : 0), most, read -> {
            Row row = reader.isSpaced() ? read.spacedTo(width) : read;
            int cells = row.width() > width
                    ? row.width()
                    : Math.min(width, row.cells().size());
            if (cells != width) {
                Place place = place().line(row.line());
                throw place.refuse(
                        "the row has " + cells + (cells == 1 ? " cell" : " cells") + ", but the "
                                + (header.written() ? "header on line " + first.line() : "table") + " has " + width,
                        "Give each row one cell for each column, with quotes around a cell that holds the separator,"
                                + " and remove rows that are not data. If cells were split at the wrong mark, set"
                                + " data.separator.");
            }
            if (header.written() && row.cells().equals(first.cells())) {
                String wayOut = "Remove this row, or set data.header to false if both are data.";
                throw place().line(row.line()).refuse(Fault.REPEATED_HEADER, wayOut);
            }
            visitor.accept(row);
        });
    }
}
