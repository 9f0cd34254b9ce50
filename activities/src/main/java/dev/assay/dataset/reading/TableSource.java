package dev.assay.dataset.reading;

import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import dev.assay.dataset.Schema.Storage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of numeric features and one label, in a text file with a header. */
record TableSource(Path path) implements Source {
    @Override
    public List<Path> files() {
        return List.of(path);
    }

    @Override
    public Dataset read(@Nullable String labelColumn, RowFile rows) {
        Place place = Place.of(path);
        TextFile text = TextFile.detect(path);
        Layout layout = Layout.detect(text, labelColumn);
        List<String> notes = new ArrayList<>();
        text.note().ifPresent(notes::add);
        try (RowReader reader = new RowReader(text, layout.separator())) {
            Header header = Header.of(headerRow(reader, layout, notes), labelColumn, place);
            if (labelColumn == null) {
                notes.add("Took the column " + Excerpt.of(header.label().name())
                        + " as the label. Set data.label to choose another.");
            }
            Classes classes = new TableParser(place, header, layout.separator()).copy(reader, rows);
            notes.addAll(classes.notes());
            return standardised(rows, header, classes, notes);
        }
    }

    private Row headerRow(RowReader reader, Layout layout, List<String> notes) {
        boolean skipped = false;
        for (Row row = reader.next(); row != null; row = reader.next()) {
            if (row.line() == layout.headerLine()) {
                if (skipped) {
                    notes.add("Skipped the text above the header on line " + row.line() + ".");
                }
                if (row.numbers() > 0) {
                    notes.add("Took line " + row.line() + " as the header, although some of its names are numbers.");
                }
                return row;
            }
            skipped = true;
        }
        throw Place.of(path).refuse("the file changed while it was read", "Try again once it is written.");
    }

    private Dataset standardised(RowFile rows, Header header, Classes classes, List<String> notes) {
        int features = header.features().size();
        HoldOut holdOut = HoldOut.draw(rows, classes.names().size(), classes::indexOf, Place.of(path));
        notes.add(holdOut.note());
        Scaling scaling = Scaling.fit(rows, features, holdOut);
        Fingerprint fingerprint = new Fingerprint();
        rows.forEach((row, index) -> {
            fingerprint.add(row, classes.indexOf(row));
            if (holdOut.contains(index)) {
                requireFiniteInputs(row, header, scaling);
            }
        });

        Schema schema =
                new Schema(List.of(features), Storage.FLOAT, classes.names(), EncodingDocument.table(header, scaling));
        ByteBuffer packed = RowFile.buffer(schema.rowBytes());
        return StoredDataset.of(schema, fingerprint.finish(schema, 0), notes, rows, holdOut, (stored, target) -> {
            packed.clear();
            for (int i = 0; i < features; i++) {
                packed.putFloat(scaling.input(stored, i));
            }
            target.put(packed.putInt(classes.indexOf(stored)).flip());
        });
    }

    /** A held-out value had no say in its column's scale, so it can lie any distance away. */
    private void requireFiniteInputs(ByteBuffer row, Header header, Scaling scaling) {
        for (int i = 0; i < header.features().size(); i++) {
            if (!Float.isFinite(scaling.input(row, i))) {
                throw header.features()
                        .get(i)
                        .in(Place.of(path))
                        .refuse(
                                "the value " + row.getDouble(i * Double.BYTES)
                                        + " is too far from the others to be scaled",
                                "Correct it, or remove its row.");
            }
        }
    }
}
