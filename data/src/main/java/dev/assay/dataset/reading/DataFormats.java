package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.array.IdxFormat;
import dev.assay.dataset.array.NumpyFormat;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.image.ImageFormat;
import dev.assay.dataset.records.RecordFormat;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.Source;
import dev.assay.dataset.table.TableFormat;
import dev.assay.dataset.text.TextFormat;
import java.util.List;

/** The formats that are read. The first that claims a source reads it. */
public final class DataFormats {
    private static final List<DataFormat> FORMATS = List.of(
            new IdxFormat(),
            new NumpyFormat(),
            new ImageFormat(),
            new RecordFormat(),
            new TextFormat(),
            new TableFormat());

    private DataFormats() {}

    public static DataFormat of(Source source) {
        if (source.asksForRecords()) {
            return new RecordFormat();
        }
        return FORMATS.stream()
                .filter(format -> format.claims(source))
                .findFirst()
                .orElseThrow(() -> unknownFolder(source));
    }

    private static InvalidDataException unknownFolder(Source source) {
        if (source.model() != null) {
            return source.refuse(
                    "the folder has no images, no .npy files and no IDX images",
                    "For a table or an archive, name the file itself.");
        }
        String wayOut = source.files().stream()
                .filter(file -> Source.lowerCaseName(file).matches("(?s)[^.].*\\.([ct]sv(\\.gz)?|npz)"))
                .findFirst()
                .map(
                        file -> "For a table or an archive, set data.path to the file itself, such as "
                                + Excerpt.of(file)
                                + ". For splits, name the tables train.csv and test.csv, and for records in tables, set data.format to records.")
                .orElse(Source.SUPPORTED);
        String cause =
                "the folder has no JSONL or Parquet files, no folders of images, no .npy files, and no IDX files with names like train-images-idx3-ubyte.gz";
        return source.refuse(cause, wayOut);
    }
}
