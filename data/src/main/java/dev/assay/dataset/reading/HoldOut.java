package dev.assay.dataset.reading;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Which rows are kept from training. */
final class HoldOut {
    private static final double SHARE = 0.2;
    /** Not the job's seed: jobs on one dataset are scored on the same rows, and share what was packed. */
    private static final long SEED = 0x41_73_73_61_79L;

    private final BitSet held;
    private final int rows;
    /** The number of classes that the draw was spread over, or 0 for a dataset's own split. */
    private final int strata;

    private HoldOut(BitSet held, int rows, int strata) {
        this.held = held;
        this.rows = rows;
        this.strata = strata;
    }

    /** For a dataset's own test split, stored after its training rows. */
    static HoldOut from(int firstTestRow, int rows) {
        BitSet held = new BitSet(rows);
        held.set(firstTestRow, rows);
        return new HoldOut(held, rows, 0);
    }

    /** For rows that have no single class. */
    static HoldOut draw(int rows, Place place) {
        return draw(rows, 1, visitor -> IntStream.range(0, rows).forEach(row -> visitor.accept(0)), place);
    }

    /** For stored rows that end in their class index. */
    static HoldOut draw(RowFile file, int classes, Place place) {
        return draw(
                file.rows(),
                classes,
                visitor -> file.forEach((row, index) -> visitor.accept(RowFile.label(row))),
                place);
    }

    /**
     * Draws a fifth of each class by selection sampling, with a generator whose algorithm the Java specification fixes.
     * A class of two rows or more has some on both sides.
     *
     * @param labels shows a visitor each row's class, in order
     */
    static HoldOut draw(int rows, int classes, Consumer<IntConsumer> labels, Place place) {
        int[] unseen = new int[classes];
        labels.accept(label -> unseen[label]++);
        int[] wanted = Arrays.stream(unseen)
                .map(count -> count < 2 ? 0 : Math.max(1, (int) Math.round(count * SHARE)))
                .toArray();
        Random random = new Random(SEED);
        BitSet held = new BitSet(rows);
        int[] row = {0};
        labels.accept(label -> {
            if (random.nextInt(unseen[label]--) < wanted[label]) {
                wanted[label]--;
                held.set(row[0]);
            }
            row[0]++;
        });
        if (held.isEmpty()) {
            throw place.refuse("too few rows: no class has a second row to hold out for testing", "Add more rows.");
        }
        return new HoldOut(held, rows, classes);
    }

    boolean contains(int row) {
        return held.get(row);
    }

    int ownTestRows() {
        return strata == 0 ? held.cardinality() : 0;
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

    Optional<String> note() {
        return strata == 0
                ? Optional.empty()
                : Optional.of("Held out " + held.cardinality() + " of " + rows + " rows for testing"
                        + (strata > 1 ? ", about 20% of each class." : "."));
    }
}
