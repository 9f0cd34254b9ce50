package dev.assay.dataset.rows;

import com.google.common.primitives.Ints;
import dev.assay.dataset.Fault;
import dev.assay.dataset.files.Place;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;

/** Draws the rows that are kept from training. */
public final class HoldOut {
    private static final double SHARE = 0.2;
    /** Not the job's seed: jobs on one dataset are scored on the same rows, and share what was packed. */
    private static final long SEED = 0x41_73_73_61_79L;

    private HoldOut() {}

    /**
     * Draws a fifth of each class by selection sampling, with a generator whose algorithm the Java specification fixes.
     * A class of two rows or more has some on both sides.
     */
    public static BitSet draw(int[] labels, Place place) {
        return draw(labels, Integer.MAX_VALUE, place);
    }

    /** Where a fifth is over so many rows, each class gives up the same share of its part, and a rare one may keep none. */
    static BitSet draw(int[] labels, int most, Place place) {
        int[] unseen = new int[Ints.max(labels) + 1];
        Arrays.stream(labels).forEach(label -> unseen[label]++);
        int[] wanted = Arrays.stream(unseen)
                .map(count -> count < 2 ? 0 : Math.max(1, (int) Math.round(count * SHARE)))
                .toArray();
        shrink(wanted, most);
        Random random = new Random(SEED);
        BitSet held = new BitSet(labels.length);
        for (int row = 0; row < labels.length; row++) {
            if (random.nextInt(unseen[labels[row]]--) < wanted[labels[row]]) {
                wanted[labels[row]]--;
                held.set(row);
            }
        }
        if (held.isEmpty()) {
            throw place.refuse(
                    Fault.TOO_FEW_ROWS,
                    "too few rows: no class has a second row to hold out for testing",
                    "Add more rows.");
        }
        return held;
    }

    /** Rounds the running total and not each count, so that the sum is exact. */
    private static void shrink(int[] counts, int most) {
        long total = Arrays.stream(counts).sum();
        long before = 0;
        for (int i = 0; i < counts.length && total > most; i++) {
            long after = before + counts[i];
            counts[i] = (int) (after * most / total - before * most / total);
            before = after;
        }
    }
}
