package dev.assay.workflow.ledger;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * What a job pays for its rows. The sums are exact, and rounded only at the end.
 *
 * @param flopsPerRow as the owner counted them from the model
 */
public record Price(double creditsPerTflop, long flopsPerRow) {
    /** Temporal supports this many priorities, and the local server has them. A server with fewer takes the higher keys as its last. */
    public static final int PRIORITY_LEVELS = 60;

    private static final double DEAREST = 1e9;
    private static final double STEP = 1.45;

    /** Temporal's priority for an offer at this price: 1 is first, and half as much pay again is a level sooner. */
    public static int priority(double creditsPerTflop) {
        if (creditsPerTflop <= 0) {
            return PRIORITY_LEVELS;
        }
        double level = StrictMath.log(DEAREST / creditsPerTflop) / StrictMath.log(STEP);
        return (int) Math.max(1, Math.min(PRIORITY_LEVELS - 1, 1 + level));
    }

    /** What one host gets for all its rows. */
    public long pay(long rows) {
        return credits(rows, RoundingMode.FLOOR);
    }

    /** What covers so many rows, however they are shared among hosts. */
    public long cover(long rows) {
        return credits(rows, RoundingMode.CEILING);
    }

    /** The inverse of {@link #tflops}. */
    public long rows(double tflops) {
        return Math.round(tflops * 1e12 / (double) Math.max(1, flopsPerRow));
    }

    public double tflops(long rows) {
        return (double) rows * (double) flopsPerRow / 1e12;
    }

    private long credits(long rows, RoundingMode rounding) {
        // Nine digits, since JDKs differ in the shortest decimal that they give for a double.
        return new BigDecimal(creditsPerTflop, new MathContext(9))
                .multiply(BigDecimal.valueOf(flopsPerRow))
                .multiply(BigDecimal.valueOf(rows))
                .movePointLeft(12)
                .setScale(0, rounding)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValueExact();
    }
}
