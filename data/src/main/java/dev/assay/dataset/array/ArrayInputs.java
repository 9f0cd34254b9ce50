package dev.assay.dataset.array;

import com.google.common.primitives.Doubles;
import dev.assay.dataset.Schema;
import dev.assay.dataset.array.ArrayFile.Pair;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.executor.Tensor;
import java.util.Arrays;
import java.util.List;

/** Reads an array to predict on. Its labels are an array of their own, a column among the inputs, or missing. */
final class ArrayInputs {
    private ArrayInputs() {}

    static void read(Pair given, Schema model, DataFormat.InputVisitor visitor) {
        Encoding encoding = Encoding.of(model);
        boolean hasClass = model.labelShape().isEmpty() && !model.classes().isEmpty();
        Pair pair = hasClass ? given : new Pair(given.inputs(), null);
        try (ArrayReader rows = new ArrayReader(pair.inputs());
                ArrayReader labels = pair.labels() == null ? null : new ArrayReader(pair.labels())) {
            requireFit(rows.header(), encoding, pair.inputs().place());
            ArrayRows.requireLabelForEachRow(pair);
            int column = labelColumn(encoding, rows.header().rowValues());
            while (rows.hasNext()) {
                String label = labels == null ? null : labels.nextLabel();
                double[] values = rows.next();
                if (column >= 0) {
                    label = ArrayReader.label(values[column]);
                    values = Doubles.concat(
                            Arrays.copyOf(values, column), Arrays.copyOfRange(values, column + 1, values.length));
                }
                Tensor inputs = encoding.arrayRow(values, rows.place());
                for (int i = 0; i < encoding.features().size(); i++) {
                    visitor.value(i, values[i], "");
                }
                visitor.visit(inputs, label, null);
            }
        }
    }

    /** Refuses rows that may have as many values as the model takes, but along other axes or in another range. */
    private static void requireFit(ArrayHeader header, Encoding encoding, Place place) {
        List<Integer> trained = encoding.axes().savedShape();
        List<Integer> given = longAxes(header.rowShape());
        if (given.size() > 1 && longAxes(trained).size() > 1 && !given.equals(longAxes(trained))) {
            throw place.refuse(
                    "its rows have the shape " + header.rowShape() + ", and the model's had " + trained,
                    "Give rows like those that it was trained on.");
        }
        if (encoding.kind() == Encoding.Kind.PIXELS && header.kind() == 'f') {
            throw place.refuse(
                    "it holds floats, and the model was trained on pixels from 0 to "
                            + (encoding.isDeep() ? 0xffff : 0xff),
                    encoding.isDeep() ? "Save it as uint16." : "Save it as uint8.");
        }
    }

    /** In a table of numbers with one column too many, it is where training had it, or else last. Otherwise -1. */
    private static int labelColumn(Encoding encoding, int width) {
        if (encoding.kind() != Encoding.Kind.TABLE
                || width != encoding.features().size() + 1) {
            return -1;
        }
        int trained = encoding.document().path("label").asInt(width);
        return (trained >= 1 && trained <= width ? trained : width) - 1;
    }

    private static List<Integer> longAxes(List<Integer> shape) {
        return shape.stream().filter(size -> size > 1).toList();
    }
}
