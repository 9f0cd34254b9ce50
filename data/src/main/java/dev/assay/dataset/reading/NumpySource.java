package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.RunningMoments;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** NumPy arrays: one file, an archive, or the files of a folder. Rows of one dimension are read as a table's are. */
record NumpySource(Path path, List<ArrayFile> arrays) implements Source {
    @Override
    public List<Path> files() {
        return arrays.stream().map(ArrayFile::file).distinct().toList();
    }

    @Override
    public StoredDataset read(Reading reading) {
        List<ArraySplits.Pair> splits = ArraySplits.find(arrays, Place.of(path), reading);
        if (Boolean.TRUE.equals(reading.options().tokens())) {
            return new TokenArrays(splits, reading).read();
        }
        reading.noteIgnored("NumPy arrays without data.tokens", "label", "inputs", "tokens");
        ArrayRows rows = new ArrayRows(splits, reading);
        if (rows.header().shape().size() <= 2) {
            return table(rows, reading);
        }
        boolean pixels = ArrayRows.isBytes(rows.header());
        Axes axes = Axes.of(rows.header().rowShape(), pixels);
        if (axes.channelsLast()) {
            reading.note("Took the last axis as the channels, so a row has the shape " + axes.shape() + ".");
        }
        return pixels ? pixels(rows, axes, reading) : measurements(rows, axes, reading);
    }

    private static StoredDataset table(ArrayRows rows, Reading reading) {
        int width = rows.header().rowValues();
        int[] features = IntStream.range(0, width)
                .filter(index -> index != rows.labelColumn())
                .toArray();
        Limits.requireColumnsFit(features.length, rows.place());
        Target target = rows.target();
        long[] missing = new long[width];
        HoldOut holdOut = rows.store(target, features.length * Double.BYTES, (values, origin, row) -> {
            for (int index : features) {
                row.putDouble(values[index]);
                missing[index] += Double.isNaN(values[index]) ? 1 : 0;
            }
        });
        if (Arrays.stream(missing).anyMatch(count -> count > 0)) {
            reading.note("Took NaN as a missing value, and kept its rows.");
        }
        List<Variable> variables = Arrays.stream(features)
                .mapToObj(index -> new Variable(
                        Integer.toString(index + 1), rows.place().column(index), ColumnType.NUMBER, null, List.of()))
                .toList();
        ObjectNode encoding = EncodingDocument.table(rows.labelName(), ReadingOptions.DETECTED);
        return TableEncoder.dataset(reading, variables, target, holdOut, encoding)
                .withColumns(Arrays.stream(features)
                        .mapToObj(index ->
                                new Summary.Column(Integer.toString(index + 1), "number", "feature", missing[index]))
                        .toList());
    }

    private static StoredDataset pixels(ArrayRows rows, Axes axes, Reading reading) {
        int count = rows.header().rowValues();
        Target target = rows.target();
        HoldOut holdOut = rows.store(target, count, (values, origin, row) -> {
            for (int i = 0; i < count; i++) {
                row.put((byte) (int) values[axes.savedIndex(i, count)]);
            }
        });
        ObjectNode encoding = EncodingDocument.pixels().put("channelsLast", axes.channelsLast());
        StoredDataset.Packing label = target.fit(reading.rows(), holdOut, encoding);
        Schema schema = new Schema(axes.shape(), Schema.Storage.PIXEL, target.classes(), encoding);
        return StoredDataset.of(
                reading,
                schema,
                holdOut,
                List.of(),
                (stored, packed) -> label.pack(stored, packed.put(stored.slice(0, count))));
    }

    /** All values share one scaling, since a convolution takes neighbours to be in the same unit. */
    private static StoredDataset measurements(ArrayRows rows, Axes axes, Reading reading) {
        int count = rows.header().rowValues();
        Target target = rows.target();
        HoldOut holdOut = rows.store(target, count * Double.BYTES, (values, origin, row) -> {
            for (int i = 0; i < count; i++) {
                if (Double.isNaN(values[i])) {
                    throw origin.place()
                            .refuse(
                                    "it holds NaN, which only an array of two dimensions may",
                                    "Fill it in, or remove the row.");
                }
                row.putDouble(values[axes.savedIndex(i, count)]);
            }
        });
        RunningMoments moments = new RunningMoments();
        reading.rows().forEach((row, index) -> {
            for (int i = 0; i < count && !holdOut.contains(index); i++) {
                moments.add(row.getDouble(i * Double.BYTES));
            }
        });
        Scaling scaling = moments.scaling();
        Place place = rows.place();
        reading.rows().forEach((row, index) -> {
            for (int i = 0; i < count && holdOut.contains(index); i++) {
                Limits.requireInReach(scaling, row.getDouble(i * Double.BYTES), place);
            }
        });
        ObjectNode encoding = EncodingDocument.start("array").put("channelsLast", axes.channelsLast());
        EncodingDocument.write(scaling, encoding);
        StoredDataset.Packing label = target.fit(reading.rows(), holdOut, encoding);
        Schema schema = new Schema(axes.shape(), Schema.Storage.FLOAT, target.classes(), encoding);
        return StoredDataset.of(reading, schema, holdOut, List.of(), (stored, packed) -> {
            for (int i = 0; i < count; i++) {
                packed.putFloat(scaling.apply(stored.getDouble(i * Double.BYTES)));
            }
            label.pack(stored, packed);
        });
    }
}
