package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The rows of NumPy arrays, each with one label: the training split, then the test split if there is one. */
final class ArrayRows {
    private static final MathContext SHORT = new MathContext(15);
    private static final MathContext EXACT = new MathContext(17);

    private final List<ArraySplits.Pair> splits;
    private final ArrayHeader first;
    private final Reading reading;
    private final long rows;
    /** The index of the inputs' column that holds the label, or -1 where labels have an array of their own. */
    private final int labelColumn;

    /** Turns one row's values into what is stored of them. */
    interface Storing {
        void store(double[] values, ArrayReader origin, ByteBuffer row);
    }

    ArrayRows(List<ArraySplits.Pair> splits, Reading reading) {
        this.splits = splits;
        this.reading = reading;
        first = ArrayReader.header(splits.get(0).inputs());
        rows = splits.stream().mapToLong(this::countRows).sum();
        Limits.requireRowsFit(rows, place());
        labelColumn = splits.get(0).labels() == null ? chooseLabelColumn() : -1;
        Limits.requireEnoughRows(first.rows(), place());
    }

    Place place() {
        return splits.get(0).inputs().place();
    }

    ArrayHeader header() {
        return first;
    }

    int labelColumn() {
        return labelColumn;
    }

    String labelName() {
        ArrayFile labels = splits.get(0).labels();
        return labels == null ? Integer.toString(labelColumn + 1) : labels.name();
    }

    /** Goes through the labels alone. */
    Target target() {
        ArrayFile source = labelsOf(splits.get(0));
        Place place = labelColumn < 0 ? source.place() : source.place().column(labelColumn);
        Labels labels = new Labels(
                place,
                row -> row < first.rows()
                        ? place.row(row)
                        : labelsOf(splits.get(1)).place().row(row - first.rows()),
                reading);
        long row = 0;
        for (ArraySplits.Pair split : splits) {
            try (ArrayReader reader = ArrayReader.open(labelsOf(split))) {
                for (long left = reader.header().rows(); left > 0; left--) {
                    labels.add(nextLabel(reader), row++);
                }
            }
        }
        return labels.target(labelColumn < 0 || reading.label() != null);
    }

    /** Stores every row, with its inputs in so many bytes, and returns which rows are held out. */
    HoldOut store(Target target, int inputBytes, Storing storing) {
        ByteBuffer row = RowFile.buffer(inputBytes + target.storedBytes());
        double[] values = new double[first.rowValues()];
        for (ArraySplits.Pair split : splits) {
            try (ArrayReader inputs = ArrayReader.open(split.inputs());
                    ArrayReader labels = ArrayReader.open(labelsOf(split))) {
                for (long left = inputs.header().rows(); left > 0; left--) {
                    Arrays.setAll(values, index -> inputs.next());
                    storing.store(values, inputs, row.clear());
                    target.store(nextLabel(labels), row);
                    reading.append(row.flip(), rows);
                }
            }
        }
        return splits.size() > 1 ? HoldOut.from((int) first.rows(), (int) rows) : target.draw(reading.rows());
    }

    private static ArrayFile labelsOf(ArraySplits.Pair split) {
        return Objects.requireNonNullElse(split.labels(), split.inputs());
    }

    private long countRows(ArraySplits.Pair split) {
        ArrayHeader inputs = ArrayReader.header(split.inputs());
        ArrayHeader labels = ArrayReader.header(labelsOf(split));
        if (!inputs.rowShape().equals(first.rowShape()) || isBytes(inputs) != isBytes(first)) {
            throw split.inputs()
                    .place()
                    .refuse(
                            "its rows differ in shape or type from the training rows, whose shape is "
                                    + first.rowShape(),
                            "Use the arrays of one dataset.");
        }
        if (labels.rows() != inputs.rows()) {
            throw labelsOf(split)
                    .place()
                    .refuse(
                            "it has " + labels.rows() + " labels for " + inputs.rows() + " rows of inputs",
                            "Give each row one label.");
        }
        return inputs.rows();
    }

    static boolean isBytes(ArrayHeader header) {
        return header.kind() == 'u' && header.itemBytes() == 1;
    }

    private int chooseLabelColumn() {
        int columns = first.rowValues();
        if (first.shape().size() != 2 || columns < 2) {
            throw place().refuse(
                            "it has the shape " + first.shape() + " and no labels",
                            "Save inputs and labels together, as with numpy.savez(file, x=x, y=y), or set data.path to a folder"
                                    + " with x.npy and y.npy. If it holds tokens, set data.tokens to true.");
        }
        String label = reading.label();
        if (label == null) {
            reading.note("Took the last column as the label. Set data.label to choose another by its number, from 1.");
            return columns - 1;
        }
        if (!label.matches("[1-9]\\d{0,8}") || Integer.parseInt(label) > columns) {
            throw place().refuse(
                            "it has no column " + Excerpt.of(label),
                            "Set data.label to a number from 1 to " + columns + ".");
        }
        return Integer.parseInt(label) - 1;
    }

    private String nextLabel(ArrayReader reader) {
        int width = reader.header().rowValues();
        if (reader.header().isText() && width == 1) {
            String text = reader.nextText();
            if (text.isEmpty()) {
                throw missingLabel(reader);
            }
            return text;
        }
        double[] values = new double[width];
        Arrays.setAll(values, index -> reader.next());
        double value = labelColumn >= 0 ? values[labelColumn] : width == 1 ? values[0] : oneHot(values, reader);
        if (Double.isNaN(value)) {
            throw missingLabel(reader);
        }
        // Not Double.toString, whose digits differ between JDKs.
        BigDecimal brief = new BigDecimal(value, SHORT);
        return (brief.doubleValue() == value ? brief : new BigDecimal(value, EXACT)).toString();
    }

    private static int oneHot(double[] values, ArrayReader reader) {
        int[] set = IntStream.range(0, values.length)
                .filter(index -> values[index] != 0)
                .toArray();
        if (set.length != 1 || values[set[0]] != 1) {
            throw reader.place()
                    .refuse(
                            "it has " + values.length + " labels that are not one-hot",
                            "Give each row one label. For a label at each position of a sequence, set data.tokens to true.");
        }
        return set[0];
    }

    private static InvalidDataException missingLabel(ArrayReader reader) {
        return reader.place().refuse("the label is missing", "Fill it in, or remove the row.");
    }
}
