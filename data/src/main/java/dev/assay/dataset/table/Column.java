package dev.assay.dataset.table;

import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;

/** A table's column, by its index among a row's cells. Its name may be empty. */
record Column(int index, String name, Place file) {
    Place place() {
        return file.column(index, name);
    }

    Place place(long line) {
        return file.line(line).column(index, name);
    }

    String words() {
        return "column " + (name.isEmpty() ? Integer.toString(index + 1) : Excerpt.of(name));
    }
}
