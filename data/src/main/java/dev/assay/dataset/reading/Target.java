package dev.assay.dataset.reading;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.encoding.EncodingDocument;
import dev.assay.dataset.encoding.RunningMoments;
import dev.assay.dataset.encoding.Scaling;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * What a model is to predict. A stored row ends in it: a class index of 32 bits, or for regression a double.
 *
 * @param classes none for regression
 * @param bySpelling the class index of each label as it is written
 */
record Target(List<String> classes, Map<String, Integer> bySpelling, Place place) {
    static Target quantity(Place place) {
        return new Target(List.of(), Map.of(), place);
    }

    boolean isQuantity() {
        return classes.isEmpty();
    }

    int storedBytes() {
        return isQuantity() ? Double.BYTES : Integer.BYTES;
    }

    /** Appends a label that {@link Labels} has seen. */
    void store(String label, ByteBuffer row) {
        if (isQuantity() ? !Numbers.isNumber(label) : !bySpelling.containsKey(label)) {
            throw place.changed();
        }
        if (isQuantity()) {
            row.putDouble(Numbers.fitting(label, () -> place));
        } else {
            row.putInt(bySpelling.getOrDefault(label, 0));
        }
    }

    HoldOut draw(RowFile rows) {
        return isQuantity() ? HoldOut.draw(rows.rows(), place) : HoldOut.draw(rows, classes.size(), place);
    }

    /** Returns what packs a stored row's label, and writes the scaling that it uses, if any, into the encoding. */
    StoredDataset.Packing fit(RowFile rows, HoldOut holdOut, ObjectNode encoding) {
        if (!isQuantity()) {
            return (stored, packed) -> packed.putInt(RowFile.label(stored));
        }
        RunningMoments moments = new RunningMoments();
        rows.forEach((row, index) -> {
            if (!holdOut.contains(index)) {
                moments.add(quantity(row));
            }
        });
        Scaling scaling = moments.scaling();
        rows.forEach((row, index) -> Limits.requireInReach(scaling, quantity(row), place));
        EncodingDocument.write(scaling, encoding.putObject("target"));
        return (stored, packed) -> packed.putFloat(scaling.apply(quantity(stored)));
    }

    private static double quantity(ByteBuffer row) {
        return row.getDouble(row.limit() - Double.BYTES);
    }
}
