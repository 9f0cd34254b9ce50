package dev.assay.dataset.reading;

import dev.assay.dataset.Dataset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a folder of IDX files or a CSV table. */
public final class DatasetReader {
    /** Raised whenever the same files would give another dataset, so that what was packed from them is not reused. */
    public static final int VERSION = 1;

    private DatasetReader() {}

    /**
     * Detects the format and streams the rows into a private temporary file, which goes when the dataset is closed.
     *
     * @param labelColumn the job's {@code data.label}
     * @param scratchFolder where the temporary file lies; it is made if it is missing
     * @throws InvalidDataException if the files cannot be read as a dataset
     * @throws UncheckedIOException if the scratch folder cannot take the rows, which is no fault of the data
     */
    public static Dataset read(Path path, @Nullable String labelColumn, Path scratchFolder) {
        Source source = detect(path);
        RowFile rows = RowFile.create(scratchFolder);
        try {
            return source.read(labelColumn, rows);
        } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
        }
    }

    /**
     * The files that {@link #read} would use, in a fixed order. It does not look inside them.
     *
     * @throws InvalidDataException if the path is missing, or is a folder that holds no dataset
     */
    public static List<Path> files(Path path) {
        return detect(path).files();
    }

    private static Source detect(Path path) {
        if (Files.isDirectory(path)) {
            return IdxFolder.find(path);
        }
        if (Files.isRegularFile(path)) {
            return new TableSource(path);
        }
        String cause =
                Files.exists(path) ? "this is not a regular file or a folder" : "there is no such file or folder";
        throw Place.of(path).refuse(cause, Source.SUPPORTED);
    }
}
