package dev.assay.dataset.reading;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Schema;
import java.nio.ByteBuffer;
import java.util.List;

/** A dataset whose rows lie in a row file. */
record StoredDataset(Schema schema, Sha256 sha256, List<String> notes, Split train, Split test, RowFile file)
        implements Dataset {

    /** Appends a stored row to a buffer in the form that the schema describes. */
    interface Packing {
        void pack(ByteBuffer stored, ByteBuffer target);
    }

    static StoredDataset of(
            Schema schema, Sha256 sha256, List<String> notes, RowFile file, HoldOut holdOut, Packing packing) {
        return new StoredDataset(
                schema,
                sha256,
                List.copyOf(notes),
                new Selection(file, holdOut.trainingRows(), packing),
                new Selection(file, holdOut.testRows(), packing),
                file);
    }

    @Override
    public void close() {
        file.close();
    }

    private static final class Selection implements Split {
        private final RowFile file;
        private final int[] indices;
        private final Packing packing;

        Selection(RowFile file, int[] indices, Packing packing) {
            this.file = file;
            this.indices = indices;
            this.packing = packing;
        }

        @Override
        public int rows() {
            return indices.length;
        }

        @Override
        public void copyRow(int index, ByteBuffer target) {
            packing.pack(file.read(indices[index]), target);
        }
    }
}
