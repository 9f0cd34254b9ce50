package dev.assay.site;

/**
 * What the count, the sum and the sum of squares of some values tell, in a form that loses no digits to a large mean.
 *
 * @param variance of the population
 */
public record Moments(long count, double mean, double variance) {
    private static final double LARGEST = Float.MAX_VALUE;

    public Moments {
        if (!(count > 0 && Math.abs(mean) <= LARGEST && variance >= 0 && variance <= 2 * LARGEST * LARGEST)) {
            throw new IllegalArgumentException("a count, a mean or a variance is out of range");
        }
    }
}
