package dev.assay.dataset.encoding;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sums up the values of one column as they stream by. It is Welford's method, with only the operations that IEEE 754
 * rounds exactly: every JVM gets the same bits from the same order of values, and a constant gets a variance of exactly
 * zero.
 */
public class ValueStatistics {
    private final List<String> categories;
    private final int[] rowsByCategory;
    private boolean hasMissing;
    private long count;
    private double mean;
    private double squares;
    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;

    /** Where there are categories, a value is the index of one. */
    public ValueStatistics(List<String> categories) {
        this.categories = categories;
        this.rowsByCategory = new int[categories.size()];
    }

    /** A missing value is NaN. */
    public void add(double value) {
        if (Double.isNaN(value)) {
            hasMissing = true;
        } else if (rowsByCategory.length > 0) {
            rowsByCategory[(int) value]++;
        } else {
            count++;
            double distance = value - mean;
            mean += distance / (double) count;
            squares += distance * (value - mean);
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
        }
    }

    public boolean hasMissing() {
        return hasMissing;
    }

    /** Of the numbers. */
    public long count() {
        return count;
    }

    public double mean() {
        return mean;
    }

    /** Of the population. */
    public double variance() {
        return squares / (double) count;
    }

    public Scaling scaling() {
        return Scaling.fitting(mean, variance());
    }

    public DoubleStream extremes() {
        return count == 0 ? DoubleStream.empty() : DoubleStream.of(least, greatest);
    }

    /** Those of at least so many rows. */
    public Stream<String> categories(int fewestRows) {
        return IntStream.range(0, categories.size())
                .filter(index -> rowsByCategory[index] >= fewestRows)
                .mapToObj(categories::get);
    }
}
