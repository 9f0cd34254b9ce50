package dev.assay.dataset.reading;

import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Reads a user's files in any of the supported formats. */
public final class DatasetReader {
    /** Raised whenever the same files would give another dataset, so that what was packed from them is not reused. */
    public static final int VERSION = 3;

    private DatasetReader() {}

    /** As with progress that nobody sees. */
    public static Dataset read(Path path, DataSpec data, Path scratchFolder) {
        return read(path, data, scratchFolder, RowProgress.UNSEEN);
    }

    /**
     * Detects the format and streams the rows into a private temporary file, which goes when the dataset is closed.
     *
     * @param path where the data lies, whatever {@code data} says
     * @param scratchFolder where the temporary file lies; it is made if it is missing
     * @throws InvalidDataException if the files cannot be read as a dataset
     * @throws UncheckedIOException if the scratch folder cannot take the rows, which is no fault of the data
     */
    public static Dataset read(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        return store(path, data, scratchFolder, progress, false);
    }

    /** Reads the dataset as {@link #read} does, and tells what was understood. */
    public static Summary inspect(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        try (StoredDataset dataset = store(path, data, scratchFolder, progress, false)) {
            return Summary.of(dataset);
        }
    }

    /**
     * The files that {@link #read} would use, in a fixed order. It does not look inside them.
     *
     * @throws InvalidDataException if the path is missing, or is a folder that holds no dataset
     */
    public static List<Path> files(Path path) {
        return Files.isRegularFile(path)
                ? List.of(path)
                : Formats.ofFolder(path).files();
    }

    /** Visits each row to predict on, encoded as the model's training rows were. */
    public static void readInputs(
            Path path, Schema schema, ReadingOptions options, BiConsumer<Tensor, Caption> visitor) {
        RawInput.read(path, schema, options, visitor);
    }

    static Source source(Path path, DataSpec data) {
        return Files.isRegularFile(path) ? Formats.ofFile(path, data) : Formats.ofFolder(path);
    }

    static StoredDataset store(Path path, DataSpec data, Path scratchFolder, RowProgress progress, boolean slice) {
        Source source = source(path, data);
        RowFile rows = RowFile.create(scratchFolder);
        try {
            return source.read(new Reading(data.label(), data.reading(), rows, progress, new ArrayList<>(), slice));
        } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
        }
    }
}
