package dev.assay.dataset;

import dev.assay.crypto.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** A dataset that has been read: its rows, in any order that the caller asks for. For one thread at a time. */
public interface Dataset extends AutoCloseable {
    Schema schema();

    /** The hash of the parsed values, so files that differ only in how they were saved have the same one. */
    Sha256 sha256();

    /** What the reader assumed or left out, for the user to see. */
    List<String> notes();

    Split train();

    /** The held-out rows: those of {@code data.validation}, the dataset's own, or else a seeded share. Never empty. */
    Split test();

    /** The rows of {@code data.test}, which decide nothing. */
    default Optional<Split> reportOnly() {
        return Optional.empty();
    }

    @Override
    void close();

    /** Some of the dataset's rows. */
    interface Split {
        int rows();

        /** The length of one row with its labels. Only records differ from {@link Schema#rowBytes}. */
        default int rowBytes(int index, Schema schema) {
            return schema.rowBytes();
        }

        /** Appends one row to the buffer, in the {@link #rowBytes} bytes that the schema describes. */
        void copyRow(int index, ByteBuffer target);

        /** Where the row stands in the user's files, in words that are safe to print. */
        default String place(int index) {
            return "row " + (index + 1);
        }
    }
}
