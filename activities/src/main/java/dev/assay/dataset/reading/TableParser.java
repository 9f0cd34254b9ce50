package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.nio.ByteBuffer;

/** Turns a table's rows into stored ones: each feature as a double, then the number of the label's spelling. */
final class TableParser {
    private final Place file;
    private final Header header;
    private final DecimalMark decimalMark;
    private final Labels labels;
    private final ByteBuffer stored;

    TableParser(Place file, Header header, char separator) {
        this.file = file;
        this.header = header;
        decimalMark = new DecimalMark(file, separator);
        labels = new Labels(file, header.label());
        stored = RowFile.buffer(header.features().size() * Double.BYTES + Integer.BYTES);
    }

    /** Parses all that is left in the reader, and returns the classes that it met. */
    Classes copy(RowReader reader, RowFile rows) {
        for (Row row = reader.next(); row != null; row = reader.next()) {
            Limits.requireRowsFit(rows.rows() + 1L, file);
            header.requireFit(row, file);
            stored.clear();
            for (Header.Column column : header.features()) {
                stored.putDouble(feature(row, column, rows.rows() == 0));
            }
            rows.append(stored.putInt(labels.add(row)).flip());
        }
        Limits.requireEnoughRows(rows.rows(), file);
        Classes classes = labels.classes(decimalMark);
        decimalMark.requireSettled();
        return classes;
    }

    private double feature(Row row, Header.Column column, boolean firstRow) {
        String text = row.cells().get(column.index());
        if (!Numbers.isNumber(text)) {
            throw notANumber(row, column, firstRow);
        }
        decimalMark.observe(text, row.line(), column);
        double value = Numbers.value(text);
        if (Math.abs(value) > Float.MAX_VALUE) {
            throw column.in(file.line(row.line()))
                    .refuse(
                            Excerpt.of(text) + " is too large for a 32-bit float",
                            "Correct it, or rescale the column.");
        }
        return value;
    }

    private InvalidDataException notANumber(Row row, Header.Column column, boolean firstRow) {
        Place place = column.in(file.line(row.line()));
        String text = row.cells().get(column.index());
        if (row.cells().equals(header.row().cells())) {
            return file.line(row.line()).refuse("the header is repeated", "Remove this row.");
        }
        if (firstRow && row.numbers() == 0 && !Numbers.isMissing(text)) {
            return place.refuse(
                    Excerpt.of(text) + " is not a plain number, and nor is any other cell in the row below the header",
                    "Keep one row of names and no row of units, and write every feature as a number such as -12.5.");
        }
        return Numbers.refusal(text, place);
    }
}
