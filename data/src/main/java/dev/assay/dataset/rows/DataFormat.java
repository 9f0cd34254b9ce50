package dev.assay.dataset.rows;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.executor.Tensor;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way in which datasets are saved. Whatever is wrong with the files is an {@link InvalidDataException}. */
public interface DataFormat {
    /** Whether the source is of this format, or is meant to be. */
    boolean claims(Source source);

    /** The files that {@link #read} would use, in a fixed order. */
    default List<Path> files(Source source) {
        return List.of(source.path());
    }

    /**
     * Raised for the sources that this format alone has come to read otherwise, so that what was packed from them is not
     * reused.
     */
    default int revision(Source source) {
        return 0;
    }

    /** Appends each row to train on to the collector, and finishes it. */
    ParsedRows read(Source source, RowCollector rows);

    /** Visits the rows to predict on, in their own order. Of a dataset with a test split, only that is read. */
    void readInputs(Source source, Schema model, InputVisitor visitor);

    /** Takes one row to predict on, with its label and the name of its image if it has them. */
    interface InputVisitor {
        void visit(Tensor inputs, @Nullable String label, @Nullable String image);

        /** Takes a column's value before it is encoded: NaN if it is missing, and -1 for a category that is not known. */
        default void value(int feature, double value, String cell) {}

        /** Takes what was assumed or left out. */
        default void note(String note) {}
    }
}
