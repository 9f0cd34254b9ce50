package dev.assay.dataset.reading;

import dev.assay.dataset.RowProgress;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.Task;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a dataset: what the user asked for, and where rows, progress and notes go.
 *
 * @param label the job's {@code data.label}
 * @param slice whether other rows lie elsewhere, so that these may all be of one class
 */
record Reading(
        @Nullable String label,
        ReadingOptions options,
        RowFile rows,
        RowProgress progress,
        List<String> notes,
        boolean slice) {
    void note(String note) {
        notes.add(note);
    }

    /** Stores a row, as one of about so many, or of an unknown number if that is 0. */
    void append(ByteBuffer row, long total) {
        rows.append(row);
        progress.report("Reading", rows.rows(), total);
    }

    /** Tells which options were set in vain, given the keys that this kind of data takes. */
    void noteIgnored(String kind, String... keys) {
        Stream.concat(label == null ? Stream.empty() : Stream.of("label"), options.keysSet().stream())
                .filter(key -> !key.equals("task") && !List.of(keys).contains(key))
                .forEach(key -> note("Ignored data." + key + ", which is not for " + kind + "."));
    }

    void requireClassification(Place place, String kind) {
        if (options.task() == Task.REGRESSION) {
            throw place.refuse(
                    "the labels of " + kind + " are classes, so it cannot be used for regression",
                    "Remove data.task, or save the data as a table or as NumPy arrays.");
        }
    }
}
