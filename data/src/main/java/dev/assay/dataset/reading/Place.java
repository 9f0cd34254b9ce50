package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.nio.file.Path;

/** Where in the user's files something is, in words that are safe to print. */
record Place(String words) {
    static Place of(Path path) {
        return new Place(Excerpt.of(path));
    }

    Place line(long line) {
        return new Place(words + ", line " + line);
    }

    /** Of an array, whose rows count from 0 as in NumPy. */
    Place row(long index) {
        return new Place(words + ", row " + index);
    }

    /** Takes an index from 0, and counts from 1 as people do. */
    Place column(int index) {
        return new Place(words + ", column " + (index + 1));
    }

    Place column(int index, String name) {
        return new Place(column(index).words + " (" + Excerpt.of(name) + ")");
    }

    InvalidDataException refuse(String cause, String wayOut) {
        return new InvalidDataException(message(cause, wayOut));
    }

    InvalidDataException refuse(String cause, String wayOut, Throwable origin) {
        return new InvalidDataException(message(cause, wayOut), origin);
    }

    InvalidDataException changed() {
        return refuse("it changed while it was read", "Try again once it is written.");
    }

    private String message(String cause, String wayOut) {
        return words + ": " + cause + ". " + wayOut;
    }
}
