package dev.assay.dataset.rows;

import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/**
 * What a model is to predict.
 *
 * @param classes none for regression
 * @param bySpelling the class index of each label as it is written
 */
public record Target(List<String> classes, Map<String, Integer> bySpelling, Place place) {
    public int storedBytes() {
        return classes.isEmpty() ? Double.BYTES : Integer.BYTES;
    }

    /** Appends a label that {@link Labels} has seen. */
    public void store(String label, ByteBuffer row) {
        Integer index = bySpelling.get(label);
        if (index != null) {
            row.putInt(index);
        } else if (classes.isEmpty() && WrittenNumbers.isNumber(label)) {
            row.putDouble(WrittenNumbers.fitting(label, () -> place));
        } else {
            throw place.changed();
        }
    }
}
