package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowEncoder;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Source;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads a user's files in any of the {@link DataFormats}, and throws {@link InvalidDataException} where it cannot. */
public final class DatasetReader {
    /** Raised whenever the same files would give another dataset, so that what was packed from them is not reused. */
    public static final int VERSION = 3;

    private DatasetReader() {}

    private record Encoded(ParsedRows rows, Schema schema, Sha256 sha256, List<String> notes, Split train, Split test)
            implements Dataset {
        @Override
        public void close() {
            rows.close();
        }
    }

    /** As with progress that nobody sees. */
    public static Dataset read(Path path, DataSpec data, Path scratchFolder) {
        return read(path, data, scratchFolder, RowProgress.UNSEEN);
    }

    /**
     * Detects the format and streams the rows into a private temporary file, which goes when the dataset is closed.
     *
     * @param path where the data lies, whatever {@code data} says
     * @param scratchFolder where the temporary file lies; it is made if it is missing
     * @throws UncheckedIOException if the scratch folder cannot take the rows, which is no fault of the data
     */
    public static Dataset read(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        return parse(path, data, scratchFolder, progress, false, rows -> encode(rows, path));
    }

    /** Reads the dataset as {@link #read} does, and tells what was understood. */
    public static Summary inspect(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        try (Encoded dataset = parse(path, data, scratchFolder, progress, false, rows -> encode(rows, path))) {
            return Summary.of(dataset, dataset.rows);
        }
    }

    /** One site's part of a dataset. It is not encoded, since the encoding is fitted to all parts together. */
    public static ParsedRows readPart(Path path, DataSpec data, Path scratchFolder) {
        return parse(path, data, scratchFolder, RowProgress.UNSEEN, true, rows -> rows);
    }

    /** As with everything detected. */
    public static List<Path> files(Path path) {
        return files(path, new DataSpec("", null, null));
    }

    /** The files that {@link #read} would use, in a fixed order. It does not look inside them. */
    public static List<Path> files(Path path, DataSpec data) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        Source folder = Source.of(path, data.label(), data.reading(), null);
        return DataFormats.of(folder).files(folder);
    }

    /** Like {@link #VERSION}, for the format of these files alone. */
    public static int revision(Path path, DataSpec data) {
        Source source = Source.of(path, data.label(), data.reading(), null);
        return DataFormats.of(source).revision(source);
    }

    /** Visits each row to predict on, encoded as the model's training rows were. Labels are optional. */
    public static InputFindings readInputs(
            Path path, Schema model, ReadingOptions options, BiConsumer<Tensor, Caption> visitor) {
        Source source = Source.of(path, null, options, Encoding.of(model).kind());
        InputTally tally = new InputTally(model, visitor);
        DataFormats.of(source).readInputs(source, model, tally);
        return tally.findings();
    }

    private static <T> T parse(
            Path path,
            DataSpec data,
            Path scratchFolder,
            RowProgress progress,
            boolean partial,
            Function<ParsedRows, T> then) {
        Source source = Source.of(path, data.label(), data.reading(), null);
        DataFormat format = DataFormats.of(source);
        RowFile file = new RowFile(scratchFolder);
        try {
            return then.apply(format.read(source, new RowCollector(source, file, progress, partial)));
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    private static Encoded encode(ParsedRows rows, Path path) {
        Schema schema = rows.fit();
        RowEncoder encoder = new RowEncoder(rows, schema);
        encoder.requireInReach(row -> true, Place.of(path));
        BitSet training = BitSet.valueOf(rows.heldOut().toLongArray());
        training.flip(0, rows.file().rows());
        Dataset.Split train = encoder.select(training.stream().toArray());
        Dataset.Split test = encoder.select(rows.heldOut().stream().toArray());
        return new Encoded(rows, schema, rows.sha256(schema), rows.notes(), train, test);
    }
}
