package dev.assay.dataset.reading;

import dev.assay.dataset.Dataset;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of a dataset in one format. */
sealed interface Source permits IdxSource, TableSource {
    String SUPPORTED = "Set data.path to a CSV or TSV file, or to a folder of IDX files.";

    List<Path> files();

    /** Fills the empty row file, and returns the dataset that owns it from then on. */
    Dataset read(@Nullable String labelColumn, RowFile rows);
}
