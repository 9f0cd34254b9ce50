package dev.assay.dataset.files;

import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;

/**
 * Where in the user's files something is, in words that are safe to print.
 *
 * @param position the numbers of the line and the column alone
 */
public record Place(String words, String position) {
    public static Place of(Path path) {
        return new Place(Excerpt.of(path), "");
    }

    public Place line(long line) {
        return at("line " + line, "");
    }

    /** Of an array, whose rows count from 0 as in NumPy, or of a Parquet file, whose rows count from 1. */
    public Place row(long index) {
        return at("row " + index, "");
    }

    /** Takes an index from 0, and counts from 1 as people do. The name may be empty, or only that number. */
    public Place column(int index, String name) {
        boolean named = !name.isEmpty() && !name.equals(Integer.toString(index + 1));
        return at("column " + (index + 1), named ? " (" + Excerpt.of(name) + ")" : "");
    }

    public InvalidDataException refuse(String cause, String wayOut) {
        return refuse(Fault.OTHER, cause, wayOut);
    }

    public InvalidDataException refuse(Fault fault, String wayOut) {
        return refuse(fault, fault.words(), wayOut);
    }

    public InvalidDataException refuse(Fault fault, String cause, String wayOut) {
        return new InvalidDataException(words + ": " + cause + ". " + wayOut, fault, position);
    }

    public InvalidDataException refuse(String cause, String wayOut, Throwable origin) {
        return (InvalidDataException) refuse(cause, wayOut).initCause(origin);
    }

    public InvalidDataException changed() {
        return refuse(Fault.CHANGED, "Try again once it is written.");
    }

    public InvalidDataException unreadable(Exception failure) {
        String reason = failure instanceof AccessDeniedException
                ? "permission is denied"
                : Excerpt.of(String.valueOf(failure.getMessage()));
        return refuse("it cannot be read: " + reason, "Check data.path and its permissions.", failure);
    }

    private Place at(String number, String name) {
        return new Place(words + ", " + number + name, position.isEmpty() ? number : position + ", " + number);
    }
}
