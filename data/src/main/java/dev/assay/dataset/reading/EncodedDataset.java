package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.rows.PackedRows;
import dev.assay.dataset.rows.ParsedRows;
import dev.assay.dataset.rows.RowEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parsed rows under their encoding, with the owner's own splits if there are any. */
final class EncodedDataset implements Dataset {
    private final ParsedRows rows;
    private final Schema schema;
    private final Sha256 sha256;
    private final Split train;
    private final List<String> notes;
    private final List<PackedRows> own = new ArrayList<>();
    private Split test;
    private Optional<Split> reportOnly = Optional.empty();

    EncodedDataset(ParsedRows rows, Path path, @Nullable ModelInputs kept) {
        this.rows = rows;
        this.schema = kept == null ? rows.fit() : KeptEncoding.schema(rows, kept, Place.of(path));
        this.notes = new ArrayList<>(rows.notes());
        if (kept != null) {
            notes.addAll(KeptEncoding.notes(rows, schema));
        }
        RowEncoder encoder = new RowEncoder(rows, schema);
        encoder.requireInReach(row -> true, Place.of(path));
        BitSet training = BitSet.valueOf(rows.heldOut().toLongArray());
        training.flip(0, rows.file().rows());
        this.train = encoder.select(training.stream().toArray());
        this.test = encoder.select(rows.heldOut().stream().toArray());
        this.sha256 = rows.sha256(schema);
    }

    /** Fills a split with rows under this encoding, and returns the notes on them. */
    interface Filler {
        List<String> fill(Path path, Schema schema, PackedRows split);
    }

    void validateOn(Path path, Path scratchFolder, Filler filler) {
        if (test.rows() > 0) {
            notes.add("data.validation takes the place of the " + test.rows()
                    + " held-out rows of data.path, which are not used.");
        }
        test = read(path, scratchFolder, filler);
        notes.add("Took the " + test.rows() + " rows of data.validation as the held-out rows.");
    }

    void reportOn(Path path, Path scratchFolder, Filler filler) {
        reportOnly = Optional.of(read(path, scratchFolder, filler));
    }

    ParsedRows parsed() {
        return rows;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public Sha256 sha256() {
        return sha256;
    }

    @Override
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public Split train() {
        return train;
    }

    @Override
    public Split test() {
        return test;
    }

    @Override
    public Optional<Split> reportOnly() {
        return reportOnly;
    }

    @Override
    public void close() {
        own.forEach(PackedRows::close);
        rows.close();
    }

    private Split read(Path path, Path scratchFolder, Filler filler) {
        PackedRows split = new PackedRows(scratchFolder, Place.of(path));
        own.add(split);
        notes.addAll(filler.fill(path, schema, split));
        return split;
    }
}
