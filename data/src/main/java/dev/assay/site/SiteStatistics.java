package dev.assay.site;

import dev.assay.dataset.encoding.ValueStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds up one column's values, and tells no more of them than hides each single row. */
final class SiteStatistics extends ValueStatistics {
    private final double[] firstValues = new double[Survey.CROWD];
    private final long[] repeats = new long[Survey.CROWD];

    SiteStatistics(List<String> categories) {
        super(categories);
    }

    @Override
    public void add(double value) {
        long before = count();
        super.add(value);
        for (int i = 0; i < repeats.length && count() > before; i++) {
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
        for (int i = 0; i < repeats.length; i++) {
            if (repeats[i] >= Survey.CROWD && count() - repeats[i] < Survey.CROWD) {
                return new Moments(count(), firstValues[i], 0);
            }
        }
        return count() < Survey.CROWD ? null : new Moments(count(), mean(), variance());
    }

    /** Sorted, since the order in which they were met would tell what the first rows hold. */
    List<String> commonCategories() {
        return categories(Survey.CROWD).sorted().toList();
    }
}
