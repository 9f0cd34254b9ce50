package dev.assay.dataset.reading;

import dev.assay.dataset.Schema;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** NumPy arrays to predict on. Labels are an array of their own, a column among the inputs, or missing. */
final class RawArrays {
    /** The splits by their names, the most wanted first. */
    private static final List<String> SPLITS = List.of(".*test.*", ".*val.*", "(?!.*train).*", ".*");

    private RawArrays() {}

    static void read(Path path, List<ArrayFile> arrays, RawInput input) {
        for (String split : SPLITS) {
            List<ArrayFile> ofSplit = arrays.stream()
                    .filter(array -> array.name().toLowerCase(Locale.ROOT).matches(split))
                    .toList();
            List<ArrayFile> inputs = ofSplit.stream()
                    .filter(array -> arrays.size() == 1 || ArraySplits.namesInputs(array))
                    .toList();
            if (inputs.size() == 1) {
                Optional<ArrayFile> labels = ofSplit.stream()
                        .filter(array -> arrays.size() > 1 && ArraySplits.namesLabels(array))
                        .findFirst();
                read(inputs.get(0), labels.orElse(null), input);
                return;
            }
        }
        throw Place.of(path)
                .refuse(
                        "it is not clear which of "
                                + Excerpt.of(
                                        arrays.stream().map(ArrayFile::name).toList()) + " holds the inputs",
                        "Name that array x, and its labels y.");
    }

    private static void read(ArrayFile file, @Nullable ArrayFile labelFile, RawInput input) {
        boolean hasClass = input.schema().labelShape().isEmpty()
                && !input.schema().classes().isEmpty();
        try (ArrayReader rows = ArrayReader.open(file);
                ArrayReader labels = labelFile == null || !hasClass ? null : ArrayReader.open(labelFile)) {
            ArrayHeader header = rows.header();
            input.requireAxes(header.rowShape(), file.place());
            if (labels != null && labels.header().rows() != header.rows()) {
                throw file.place()
                        .refuse(
                                "it has " + header.rows() + " rows, but there are "
                                        + labels.header().rows() + " labels",
                                "Save the arrays of one dataset.");
            }
            boolean pixels = input.schema().storage() == Schema.Storage.PIXEL;
            if (pixels && header.kind() == 'f') {
                throw file.place()
                        .refuse(
                                "it holds floats, and the model was trained on pixels from 0 to 255",
                                "Save it as uint8.");
            }
            int labelColumn = labelColumn(input.schema(), header.rowValues());
            double[] values = new double[header.rowValues() - (labelColumn < 0 ? 0 : 1)];
            for (long row = 0; row < header.rows(); row++) {
                String label = labels == null ? null : label(labels);
                for (int column = 0, filled = 0; column < header.rowValues(); column++) {
                    if (column == labelColumn) {
                        label = name(rows.next());
                    } else {
                        values[filled++] = rows.next();
                    }
                }
                input.values(values, label, file.place().row(row));
            }
        }
    }

    /** In a table of numbers with one column too many, it is where training had it, or else last. Otherwise -1. */
    private static int labelColumn(Schema schema, int width) {
        if (!schema.encoding().has("columns")
                || width != schema.encoding().get("columns").size() + 1) {
            return -1;
        }
        int trained = schema.encoding().path("label").asInt(width);
        return (trained >= 1 && trained <= width ? trained : width) - 1;
    }

    private static @Nullable String label(ArrayReader labels) {
        int width = labels.header().rowValues();
        if (width == 1) {
            return labels.header().isText() ? labels.nextText() : name(labels.next());
        }
        String hot = null;
        for (int i = 0; i < width; i++) {
            hot = labels.next() == 1 ? Integer.toString(i) : hot;
        }
        return hot;
    }

    private static @Nullable String name(double label) {
        return Double.isNaN(label) ? null : Double.toString(label);
    }
}
