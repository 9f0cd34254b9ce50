package dev.assay.dataset.records;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.dataset.Fault;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.dataset.table.Cells;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a record's label as a table's is read, so that 1 and "1" are one class. */
final class LabelField {
    private final String name;
    private final @Nullable Character decimal;
    private final Cells texts;
    private final Cells numbers;

    /** The encoding is that of labelled records. */
    LabelField(JsonNode encoding) {
        name = encoding.path("label").asText();
        decimal = encoding.has("decimal")
                ? Character.valueOf(encoding.path("decimal").asText().charAt(0))
                : null;
        List<String> missing = encoding.has("missing") ? Encoding.texts(encoding.path("missing")) : null;
        texts = new Cells(decimal, missing);
        numbers = new Cells(null, missing);
    }

    /** Null if it is missing. */
    @Nullable
    String of(ObjectNode row, Supplier<Place> place) {
        JsonNode value = row.path(name);
        if (RecordJson.isMissing(value)) {
            return null;
        }
        if (value.isContainerNode()) {
            throw place.get()
                    .refuse(
                            "the label " + Excerpt.of(name) + " is a list or an object",
                            "Set data.label to a field with one class or number, or remove it if the model makes its own targets.");
        }
        if (value.isDouble()) {
            return numbers.label(NumberOutput.toString(value.doubleValue(), true));
        }
        String label = texts.label(Names.unpad(value.asText()));
        if (label != null && decimal == null && label.contains(",") && WrittenNumbers.isNumber(label)) {
            throw place.get()
                    .refuse(
                            Fault.AMBIGUOUS,
                            "the label " + Excerpt.of(label)
                                    + " is ambiguous: its comma may be a decimal mark or a thousands separator",
                            "Set data.decimal to point or comma.");
        }
        return label;
    }
}
