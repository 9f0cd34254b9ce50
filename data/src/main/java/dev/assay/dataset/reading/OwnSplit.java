package dev.assay.dataset.reading;

import com.google.common.collect.Lists;
import com.google.common.primitives.Floats;
import dev.assay.dataset.Schema;
import dev.assay.dataset.encoding.Encoding;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.files.Excerpt;
import dev.assay.dataset.files.Names;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.files.WrittenNumbers;
import dev.assay.dataset.rows.DataFormat;
import dev.assay.dataset.rows.PackedRows;
import dev.assay.dataset.rows.RowFile;
import dev.assay.dataset.rows.Source;
import dev.assay.executor.Records;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code data.validation} or {@code data.test} as rows to predict on are read, so that they have no say in the
 * encoding, and adds their labels.
 */
final class OwnSplit implements DataFormat.InputVisitor {
    private final Schema schema;
    private final Place place;
    private final PackedRows rows;
    private final Function<String, Integer> classes;
    private final InputTally tally;
    private long unlabelled;

    private OwnSplit(Schema schema, Place place, PackedRows rows) {
        this.schema = schema;
        this.place = place;
        this.rows = rows;
        this.classes = Names.finder(schema.classes());
        this.tally = new InputTally(schema, (inputs, caption) -> {});
    }

    /** Adds the rows, and returns the notes on them. */
    static List<String> read(Path path, Schema schema, ReadingOptions options, PackedRows rows) {
        Place place = Place.of(path);
        OwnSplit split = new OwnSplit(schema, place, rows);
        Source source = Source.of(path, null, options, Encoding.of(schema).kind());
        DataFormats.of(source).readInputs(source, schema, split);
        if (rows.rows() == 0) {
            throw place.refuse("it has no row with a label", "Give it rows like the training rows, with their labels.");
        }
        InputFindings findings = split.tally.findings();
        findings.requireKnownColumns(place, "Write them as the training rows do.");
        List<String> notes = new ArrayList<>(findings.allNotes());
        if (split.unlabelled > 0) {
            notes.add("Left out " + split.unlabelled + " of " + findings.rows() + " rows, whose label is missing.");
        }
        return Lists.transform(notes, note -> place.words() + ": " + note);
    }

    @Override
    public void visit(Tensor inputs, @Nullable String label, @Nullable String image) {
        tally.visit(inputs, null, image);
        if (label == null && schema.records() != Records.UNLABELLED) {
            unlabelled++;
            return;
        }
        ByteBuffer row = RowFile.buffer(inputs.data().remaining() + Integer.BYTES);
        switch (schema.storage()) {
            case FLOAT -> row.put(inputs.data());
            case RECORD -> row.put(Records.unpack(inputs).get(0));
            case TOKEN -> Arrays.stream(inputs.toLongs()).forEach(token -> row.putInt((int) token));
            case PIXEL -> Floats.asList(inputs.toFloats()).forEach(pixel -> row.put((byte) Math.round(255 * pixel)));
        }
        if (label == null) {
            row.putInt(0);
        } else if (schema.predictsQuantity()) {
            row.putFloat(quantity(label));
        } else {
            int index = classes.apply(Names.normalise(label));
            KeptEncoding.requireKnown(index < 0 ? List.of(label) : List.of(), schema.classes(), place);
            row.putInt(index);
        }
        rows.add(row.flip());
    }

    @Override
    public void value(int feature, double value, String cell) {
        tally.value(feature, value, cell);
    }

    @Override
    public void note(String note) {
        tally.note(note);
    }

    private float quantity(String label) {
        // Whether 1,234 is one or a thousand is settled among the training rows, and the encoding does not say.
        boolean unclear = label.matches("[^.]*,\\d{3}") && !schema.encoding().has("decimal");
        float scaled = WrittenNumbers.isNumber(label) && !unclear
                ? Scaling.read(schema.encoding().path("target")).apply(WrittenNumbers.value(label))
                : Float.NaN;
        if (!Float.isFinite(scaled)) {
            throw place.refuse(
                    "the label " + Excerpt.of(label) + " is not a plain number within reach of the training rows",
                    "Correct it, or set data.decimal if it has thousands separators.");
        }
        return scaled;
    }
}
