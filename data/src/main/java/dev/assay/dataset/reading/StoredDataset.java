package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import java.nio.ByteBuffer;
import java.util.List;

/** A dataset whose rows lie in a row file. */
record StoredDataset(
        Schema schema,
        Sha256 sha256,
        List<String> notes,
        List<Summary.Column> columns,
        Split train,
        Split test,
        RowFile file,
        Packing packing,
        List<Variable> variables,
        int ownTestRows)
        implements Dataset {
    /** Appends a stored row to a little-endian buffer in the form that the schema describes. */
    interface Packing {
        Packing AS_STORED = (stored, target) -> target.put(stored);

        void pack(ByteBuffer stored, ByteBuffer target);
    }

    /**
     * Ends a reading whose rows are all stored.
     *
     * @param meaning whatever besides the schema gives the stored values their meaning
     */
    static StoredDataset of(Reading reading, Schema schema, HoldOut holdOut, List<String> meaning, Packing packing) {
        RowFile file = reading.rows();
        holdOut.note().ifPresent(reading::note);
        return new StoredDataset(
                schema,
                Fingerprint.of(file, schema, holdOut.ownTestRows(), meaning),
                List.copyOf(reading.notes()),
                List.of(),
                new Selection(file, holdOut.trainingRows(), schema.rowBytes(), packing),
                new Selection(file, holdOut.testRows(), schema.rowBytes(), packing),
                file,
                packing,
                List.of(),
                holdOut.ownTestRows());
    }

    StoredDataset withColumns(List<Summary.Column> described) {
        return new StoredDataset(schema, sha256, notes, described, train, test, file, packing, variables, ownTestRows);
    }

    StoredDataset withVariables(List<Variable> stored) {
        return new StoredDataset(schema, sha256, notes, columns, train, test, file, packing, stored, ownTestRows);
    }

    @Override
    public void close() {
        file.close();
    }

    private static final class Selection implements Split {
        private final RowFile file;
        private final int[] indices;
        private final ByteBuffer packed;
        private final Packing packing;

        Selection(RowFile file, int[] indices, int rowBytes, Packing packing) {
            this.file = file;
            this.indices = indices;
            this.packed = RowFile.buffer(rowBytes);
            this.packing = packing;
        }

        @Override
        public int rows() {
            return indices.length;
        }

        @Override
        public void copyRow(int index, ByteBuffer target) {
            packing.pack(file.read(indices[index]), packed.clear());
            target.put(packed.flip());
        }
    }
}
