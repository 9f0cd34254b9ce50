package dev.assay.dataset.table;

import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import java.util.List;

/**
 * A table's row that is not blank, with the padding taken off its cells.
 *
 * @param line the line of the file on which it starts, counting from 1
 * @param padded the cells as the reader gave them
 * @param origins where each cell is from, in a row of a further file that was put in the order of the first
 */
record Row(long line, List<String> cells, List<String> padded, List<Column> origins) {
    Row(long line, List<String> cells) {
        this(line, cells, cells);
    }

    Row(long line, List<String> cells, List<String> padded) {
        this(line, cells, padded, List.of());
    }

    /** Where a cell stands. */
    Place place(Column column) {
        return origin(column).place(line);
    }

    Column origin(Column column) {
        return origins.isEmpty() ? column : origins.get(column.index());
    }

    String cell(Column column) {
        return cells.get(column.index());
    }

    /** The number of cells up to the last that holds something, since spreadsheets pad rows with separators. */
    int width() {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    /** Between single spaces, as pandas writes them, a second space marks an empty cell where the row would lack one. */
    Row spacedTo(int width) {
        return new Row(line, cells.size() < width && padded.size() == width ? padded : cells);
    }

    int numbers() {
        return (int) cells.stream().filter(WrittenNumbers::isNumber).count();
    }
}
