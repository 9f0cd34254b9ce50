package dev.assay.dataset.reading;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.function.ToIntFunction;

/** Which rows are kept from training. */
final class HoldOut {
    private static final double SHARE = 0.2;

    /** Not the job's seed: jobs on one dataset are scored on the same rows, and share what was packed. */
    private static final long SEED = 0x41_73_73_61_79L;

    private final BitSet held;
    private final int rows;

    private HoldOut(BitSet held, int rows) {
        this.held = held;
        this.rows = rows;
    }

    /** For a dataset's own test split, stored after its training rows. */
    static HoldOut from(int firstTestRow, int rows) {
        BitSet held = new BitSet(rows);
        held.set(firstTestRow, rows);
        return new HoldOut(held, rows);
    }

    /**
     * Draws a fifth of each class by selection sampling, with a generator whose algorithm the Java specification fixes.
     * A class of two rows or more has some on both sides.
     */
    static HoldOut draw(RowFile file, int classes, ToIntFunction<ByteBuffer> classOf, Place place) {
        int[] unseen = new int[classes];
        file.forEach((row, index) -> unseen[classOf.applyAsInt(row)]++);
        int[] wanted = Arrays.stream(unseen)
                .map(count -> count < 2 ? 0 : Math.max(1, (int) Math.round(count * SHARE)))
                .toArray();
        Random random = new Random(SEED);
        BitSet held = new BitSet(file.rows());
        file.forEach((row, index) -> {
            int label = classOf.applyAsInt(row);
            if (random.nextInt(unseen[label]--) < wanted[label]) {
                wanted[label]--;
                held.set(index);
            }
        });
        if (held.isEmpty()) {
            throw place.refuse("too few rows: no class has a second row to hold out for testing", "Add more rows.");
        }
        return new HoldOut(held, file.rows());
    }

    boolean contains(int row) {
        return held.get(row);
    }

    int[] trainingRows() {
        int[] indices = new int[rows - held.cardinality()];
        int row = -1;
        for (int i = 0; i < indices.length; i++) {
            row = held.nextClearBit(row + 1);
            indices[i] = row;
        }
        return indices;
    }

    int[] testRows() {
        return held.stream().toArray();
    }

    String note() {
        return "Held out " + held.cardinality() + " of " + rows + " rows for testing, about 20% of each class.";
    }
}
