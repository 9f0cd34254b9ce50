package dev.assay.dataset.array;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.encoding.Axes;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.dataset.rows.Labels;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.ParsedRows.Variable;
import dev.assay.dataset.rows.RowCollector;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Target;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.spec.ReadingOptions.ColumnType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of arrays, each with one label: the training split, then the test split if there is one. */
final class ArrayRows {
    private final List<Pair> splits;
    private final RowCollector rows;
    private final Place place;
    private final ArrayHeader first;
    private final long total;
    /** The index of the inputs' column that holds the label, or -1 where labels have an array of their own. */
    private final int labelColumn;

    /** Turns one row's values into what is stored of them. */
    interface Storing {
        void store(double[] values, ArrayReader origin, ByteBuffer row);
    }

    ArrayRows(List<Pair> splits, RowCollector rows) {
        this.splits = splits;
        this.rows = rows;
        place = splits.get(0).inputs().place();
        first = splits.get(0).inputs().header();
        total = splits.stream().mapToLong(this::countRows).sum();
        DataLimits.requireRowsFit(total, place);
        labelColumn =
                splits.get(0).labels() == null ? chooseLabelColumn(rows.source().label()) : -1;
        DataLimits.requireEnoughRows(first.rows(), place);
    }

    ArrayHeader header() {
        return first;
    }

    /** Rows of one dimension are read as a table's are. */
    ParsedRows table() {
        int[] features = IntStream.range(0, first.rowValues())
                .filter(index -> index != labelColumn)
                .toArray();
        DataLimits.requireColumnsFit(features.length, place);
        Target target = target();
        long[] missing = new long[first.rowValues()];
        store(target, features.length * Double.BYTES, (values, origin, row) -> {
            for (int index : features) {
                row.putDouble(values[index]);
                missing[index] += Double.isNaN(values[index]) ? 1 : 0;
            }
        });
        if (Longs.max(missing) > 0) {
            rows.note("Took NaN as a missing value, and kept its rows.");
        }
        List<Variable> variables = new ArrayList<>();
        List<ColumnSummary> columns = new ArrayList<>();
        for (int index : features) {
            String name = Integer.toString(index + 1);
            variables.add(new Variable(name, place.column(index, name), ColumnType.NUMBER, null, List.of()));
            columns.add(new ColumnSummary(name, "number", "feature", missing[index]));
        }
        String label = labelColumn < 0 ? splits.get(0).labelsOrInputs().name() : Integer.toString(labelColumn + 1);
        return rows.finishTable(Encoding.startTable(label, ReadingOptions.DETECTED), target, variables, columns);
    }

    /** Larger rows are pixels, or numbers that share one scaling, since a convolution takes neighbours to be in one unit. */
    ParsedRows grids(Target target, Axes axes, ObjectNode encoding) {
        boolean pixels = first.isBytes();
        store(target, first.rowValues() * (pixels ? 1 : Double.BYTES), (values, origin, row) -> {
            for (double value : axes.turn(values)) {
                if (pixels) {
                    row.put((byte) (int) value);
                } else if (Double.isNaN(value)) {
                    String cause = "it holds NaN, which only an array of two dimensions may";
                    throw origin.place().refuse(cause, "Fill it in, or remove the row.");
                } else {
                    row.putDouble(value);
                }
            }
        });
        Storage storage = pixels ? Storage.PIXEL : Storage.FLOAT;
        return rows.finish(new Schema(axes.shape(), storage, target.classes(), encoding), target.place());
    }

    /** Goes through the labels alone. */
    Target target() {
        List<Place> files =
                Lists.transform(splits, split -> split.labelsOrInputs().place());
        Place whole = labelColumn < 0 ? files.get(0) : files.get(0).column(labelColumn, "");
        Labels labels = new Labels(
                whole, row -> row < first.rows() ? whole.row(row) : files.get(1).row(row - first.rows()), rows);
        long row = 0;
        for (Pair split : splits) {
            try (ArrayReader reader = new ArrayReader(split.labelsOrInputs())) {
                while (reader.hasNext()) {
                    labels.add(nextLabel(reader), row++);
                }
            }
        }
        return labels.target(labelColumn < 0 || rows.source().label() != null);
    }

    /** Stores every row, with its inputs in so many bytes. */
    void store(Target target, int inputBytes, Storing storing) {
        ByteBuffer row = RowFile.buffer(inputBytes + target.storedBytes());
        forEachRow((inputs, labels) -> {
            storing.store(inputs.next(), inputs, row.clear());
            target.store(nextLabel(labels), row);
            return row.flip();
        });
    }

    /** Stores what the function makes of each next row of the inputs and the labels. */
    void forEachRow(BiFunction<ArrayReader, ArrayReader, ByteBuffer> stored) {
        for (Pair split : splits) {
            if (rows.count() > 0) {
                rows.startTestSplit();
            }
            try (ArrayReader inputs = new ArrayReader(split.inputs());
                    ArrayReader labels = new ArrayReader(split.labelsOrInputs())) {
                while (inputs.hasNext()) {
                    rows.append(stored.apply(inputs, labels), total);
                }
            }
        }
    }

    static InvalidDataException misshapen(ArrayFile array, ArrayHeader training) {
        return array.place()
                .refuse(
                        "its rows, of the shape " + array.header().rowShape()
                                + ", differ in shape or type from the training rows, of " + training.rowShape(),
                        "Use the arrays of one dataset.");
    }

    /** Returns the number of rows. */
    static long requireLabelForEachRow(Pair split) {
        long inputs = split.inputs().header().rows();
        long labels = split.labelsOrInputs().header().rows();
        if (labels != inputs) {
            throw split.inputs()
                    .place()
                    .refuse("there are " + labels + " labels for its " + inputs + " rows", "Give each row one label.");
        }
        return inputs;
    }

    private long countRows(Pair split) {
        ArrayHeader inputs = split.inputs().header();
        boolean tokens = Boolean.TRUE.equals(rows.source().options().tokens());
        if (!inputs.rowShape().equals(first.rowShape()) || (!tokens && inputs.isBytes() != first.isBytes())) {
            throw misshapen(split.inputs(), first);
        }
        return requireLabelForEachRow(split);
    }

    private int chooseLabelColumn(@Nullable String label) {
        int columns = first.rowValues();
        if (first.shape().size() != 2 || columns < 2) {
            throw place.refuse(
                    "it has the shape " + first.shape() + " and no labels",
                    "Save inputs and labels together, as with numpy.savez(file, x=x, y=y), or set data.path to a folder"
                            + " with x.npy and y.npy. If it holds tokens, set data.tokens to true.");
        }
        if (label == null) {
            rows.note("Took the last column as the label. Set data.label to choose another by its number, from 1.");
            return columns - 1;
        }
        if (!label.matches("[1-9]\\d{0,8}") || Integer.parseInt(label) > columns) {
            throw place.refuse(
                    Fault.noColumn(Excerpt.of(label)), "Set data.label to a number from 1 to " + columns + ".");
        }
        return Integer.parseInt(label) - 1;
    }

    private String nextLabel(ArrayReader reader) {
        String label = labelColumn < 0 ? reader.nextLabel() : ArrayReader.label(reader.next()[labelColumn]);
        if (label != null) {
            return label;
        }
        int width = labelColumn < 0 ? reader.header().rowValues() : 1;
        Place at = reader.place();
        throw width == 1
                ? at.refuse(Fault.MISSING_LABEL, "Fill it in, or remove the row.")
                : at.refuse(
                        "it has " + width + " labels that are not one-hot",
                        "Give each row one label. For a label at each position of a sequence, set data.tokens to true.");
    }
}
