package dev.assay.dataset.array;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.encoding.Axes;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.image.ImageFormat;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** NumPy arrays: one file, an archive, or the files of a folder. */
public final class NumpyFormat implements DataFormat {
    /** Beside images, arrays are the dataset only under a name such as x. */
    @Override
    public boolean claims(Source source) {
        List<ArrayFile> arrays = arrays(source);
        return !arrays.isEmpty()
                && (arrays.stream().anyMatch(ArraySplits::namesInputs) || !ImageFormat.isFolderOfImages(source));
    }

    @Override
    public List<Path> files(Source source) {
        return arrays(source).stream().map(ArrayFile::file).distinct().toList();
    }

    @Override
    public int revision(Source source) {
        return arrays(source).stream().anyMatch(ArraySplits::namesValidation) ? 1 : 0;
    }

    @Override
    public ParsedRows read(Source source, RowCollector rows) {
        requireNoLabelsBeside(source);
        List<ArrayFile> unused = new ArrayList<>(arrays(source));
        List<Pair> splits = new ArraySplits(unused, source).toTrainOn(rows.isPartial());
        splits.forEach(split -> unused.removeAll(List.of(split.inputs(), split.labelsOrInputs())));
        if (!unused.isEmpty()) {
            boolean validated = splits.size() > 1
                    && ArraySplits.namesValidation(splits.get(1).inputs());
            rows.note("Ignored these arrays: " + ArrayFile.names(unused) + "."
                    + (validated
                            ? " The validation split is held out, and 'assay predict' scores a model on a test split."
                            : ""));
        }
        if (Boolean.TRUE.equals(source.options().tokens())) {
            return new TokenArrays(splits, rows).read();
        }
        rows.noteIgnored("NumPy arrays without data.tokens", "label inputs tokens");
        ArrayRows arrays = new ArrayRows(splits, rows);
        ArrayHeader header = arrays.header();
        if (header.shape().size() <= 2) {
            return arrays.table();
        }
        Axes axes = Axes.of(header.rowShape(), header.isBytes());
        if (axes.channelsLast()) {
            rows.note("Took the last axis as the channels, so a row has the shape " + axes.shape() + ".");
        }
        ObjectNode encoding = Encoding.start(header.isBytes() ? Encoding.Kind.PIXELS : Encoding.Kind.ARRAY);
        return arrays.grids(arrays.target(), axes, encoding.put("channelsLast", axes.channelsLast()));
    }

    @Override
    public void readInputs(Source source, Schema model, InputVisitor visitor) {
        ArrayInputs.read(new ArraySplits(arrays(source), source).toPredictOn(), model, visitor);
    }

    /** An archive without arrays is left to be refused as what it is. */
    private static List<ArrayFile> arrays(Source source) {
        if (source.head().startsWith(ArrayHeader.NUMPY_MAGIC)) {
            return List.of(ArrayFile.of(source.path()));
        }
        boolean named = Source.lowerCaseName(source.path()).endsWith(".npz")
                || source.head().contains(".npy");
        return named && source.head().startsWith("PK\3\4")
                ? ArrayFile.inArchive(source.path())
                : ArrayFile.among(source.files());
    }

    /** Otherwise the last column of X.npy would pass for the labels that lie in y.npy. */
    private static void requireNoLabelsBeside(Source source) {
        Path folder = source.path().toAbsolutePath().getParent();
        if (folder != null
                && source.head().startsWith(ArrayHeader.NUMPY_MAGIC)
                && source.label() == null
                && source.options().tokens() == null
                && ArraySplits.namesInputs(ArrayFile.of(source.path()))
                && ArrayFile.among(Source.list(folder)).stream().anyMatch(ArraySplits::namesLabels)) {
            String wayOut =
                    "Set data.path to their folder, or set data.label to the number of the column that holds them.";
            throw source.refuse("its labels seem to lie in a file beside it", wayOut);
        }
    }
}
