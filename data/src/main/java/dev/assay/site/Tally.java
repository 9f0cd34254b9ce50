package dev.assay.site;

import dev.assay.dataset.encoding.RunningMoments;
import org.jspecify.annotations.Nullable;

/** Adds up one column's values, and tells no more of them than hides each single row. */
final class Tally {
    private final double[] firstValues = new double[Survey.CROWD];
    private final long[] repeats = new long[Survey.CROWD];
    private final RunningMoments all = new RunningMoments();

    void add(double value) {
        all.add(value);
        for (int i = 0; i < repeats.length; i++) {
            if (repeats[i] == 0 || firstValues[i] == value) {
                firstValues[i] = value;
                repeats[i]++;
                break;
            }
        }
    }

    /** Null if there are too few values. Where all but a few are the same, sums would give those few away. */
    @Nullable
    Moments moments() {
        long count = all.count();
        for (int i = 0; i < repeats.length; i++) {
            if (repeats[i] >= Survey.CROWD && count - repeats[i] < Survey.CROWD) {
                return new Moments(count, firstValues[i], 0);
            }
        }
        return count < Survey.CROWD ? null : new Moments(count, all.mean(), all.variance());
    }
}
