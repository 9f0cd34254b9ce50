package dev.assay.dataset.reading;

import java.nio.file.Path;
import java.util.List;

/** The files of a dataset in one format. */
sealed interface Source permits IdxSource, ImageSource, NumpySource, TableSource, TextSource {
    String SUPPORTED =
            "Set data.path to a CSV, TSV, text or NumPy file, or to a folder of images, NumPy files or IDX files.";

    List<Path> files();

    /** Fills the reading's empty row file, and returns the dataset that owns it from then on. */
    StoredDataset read(Reading reading);
}
