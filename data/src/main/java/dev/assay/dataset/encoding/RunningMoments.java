package dev.assay.dataset.encoding;

/**
 * The mean and the variance of values that stream by. It is Welford's method, with only the operations that IEEE 754
 * rounds exactly: every JVM gets the same bits from the same order of values, and a constant gets a variance of exactly
 * zero.
 */
public final class RunningMoments {
    private long count;
    private double mean;
    private double squares;

    public void add(double value) {
        count++;
        double distance = value - mean;
        mean += distance / (double) count;
        squares += distance * (value - mean);
    }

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
}
