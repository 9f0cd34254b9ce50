package dev.assay.dataset.reading;

import com.google.common.collect.Lists;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.RowProgress;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.PackedRows;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Source;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Reads a user's files in any of the {@link DataFormats}, and throws {@link InvalidDataException} where it cannot. */
public final class DatasetReader {
    /** Raised whenever the same files would give another dataset, so that what was packed from them is not reused. */
    public static final int VERSION = 3;

    private enum Use {
        WITH_HOLD_OUT,
        ALL_ROWS,
        AT_A_SITE
    }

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
     * @throws UncheckedIOException if the scratch folder cannot take the rows, which is no fault of the data
     */
    public static Dataset read(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        return read(new DataSources(path), data, scratchFolder, progress);
    }

    /** The same with the owner's own splits, or an earlier model's encoding. */
    public static Dataset read(DataSources sources, DataSpec data, Path scratchFolder, RowProgress progress) {
        ModelInputs kept = sources.kept();
        EncodedDataset dataset = parse(
                sources.rows(),
                kept == null ? data : KeptEncoding.options(data, kept),
                scratchFolder,
                progress,
                sources.validation() == null ? Use.WITH_HOLD_OUT : Use.ALL_ROWS,
                rows -> new EncodedDataset(rows, sources.rows(), kept));
        EncodedDataset.Filler filler =
                (path, schema, split) -> schema.labelShape().isEmpty()
                        ? OwnSplit.read(path, schema, data.reading(), split)
                        : readSequences(path, data, scratchFolder, schema, split);
        try {
            if (sources.validation() != null) {
                dataset.validateOn(sources.validation(), scratchFolder, filler);
            }
            if (sources.test() != null) {
                dataset.reportOn(sources.test(), scratchFolder, filler);
            }
            return dataset;
        } catch (RuntimeException e) {
            dataset.close();
            throw e;
        }
    }

    /** Reads the dataset as {@link #read} does, and tells what was understood. */
    public static Summary inspect(Path path, DataSpec data, Path scratchFolder, RowProgress progress) {
        try (EncodedDataset dataset = parse(
                path, data, scratchFolder, progress, Use.WITH_HOLD_OUT, rows -> new EncodedDataset(rows, path, null))) {
            return Summary.of(dataset, dataset.parsed());
        }
    }

    /** One site's part of a dataset. It is not encoded, since the encoding is fitted to all parts together. */
    public static ParsedRows readPart(Path path, DataSpec data, Path scratchFolder) {
        return parse(path, data, scratchFolder, RowProgress.UNSEEN, Use.AT_A_SITE, rows -> rows);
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

    /** Every file that the rows of {@code data.validation} or {@code data.test} could come from. */
    public static List<Path> filesOfSplit(Path path) {
        Source source = Source.of(path, null, ReadingOptions.DETECTED, null);
        return source.isFolder() ? Lists.transform(source.tree().get(), Source.Entry::file) : List.of(path);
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
            Path path, DataSpec data, Path scratchFolder, RowProgress progress, Use use, Function<ParsedRows, T> then) {
        Source source = Source.of(path, data.label(), data.reading(), null);
        DataFormat format = DataFormats.of(source);
        RowFile file = new RowFile(scratchFolder);
        try {
            RowCollector rows = new RowCollector(source, file, progress, use == Use.AT_A_SITE);
            if (use == Use.ALL_ROWS) {
                rows.drawNoHeldOutRows();
            }
            return then.apply(format.read(source, rows));
        } catch (RuntimeException | Error e) {
            file.close();
            throw e;
        }
    }

    /** Sequences have a label at each position, which rows to predict on have not. */
    private static List<String> readSequences(
            Path path, DataSpec data, Path scratchFolder, Schema schema, PackedRows split) {
        ModelInputs model = ModelInputs.of(schema);
        try (Dataset rows = parse(
                path,
                KeptEncoding.options(data, model),
                scratchFolder,
                RowProgress.UNSEEN,
                Use.ALL_ROWS,
                parsed -> new EncodedDataset(parsed, path, model))) {
            Dataset.Split all = rows.test().rows() > 0 ? rows.test() : rows.train();
            for (int index = 0; index < all.rows(); index++) {
                ByteBuffer row = RowFile.buffer(schema.rowBytes());
                all.copyRow(index, row);
                split.add(row.flip());
            }
        }
        return List.of();
    }
}
