package dev.assay.dataset.table;

import dev.assay.dataset.files.WrittenNumbers;
import java.util.List;

/**
 * A table's row that is not blank, with the padding taken off its cells.
 *
 * @param line the line of the file on which it starts, counting from 1
 * @param padded the cells as the reader gave them
 */
record Row(long line, List<String> cells, List<String> padded) {
    Row(long line, List<String> cells) {
        this(line, cells, cells);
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

    int numbers() {
        return (int) cells.stream().filter(WrittenNumbers::isNumber).count();
    }
}
