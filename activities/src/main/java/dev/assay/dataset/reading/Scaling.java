package dev.assay.dataset.reading;

/** Standardises a number. */
public record Scaling(double mean, double scale) {
    public float apply(double value) {
        return (float) ((value - mean) / scale);
    }

    /** For a value that had no say in the scale, and so can lie any distance away. */
    void requireInReach(double value, Place place) {
        if (Float.isInfinite(apply(value))) {
            throw place.refuse(
                    "the value " + value + " is too far from the others to be scaled",
                    "Correct it, or remove its row.");
        }
    }

    /**
     * Welford's method, with only the operations that IEEE 754 rounds exactly: every JVM gets the same bits from the same
     * order of values, and a constant gets a deviation of exactly zero.
     */
    static final class Fitter {
        private long count;
        private double mean;
        private double squares;

        void add(double value) {
            count++;
            double distance = value - mean;
            mean += distance / (double) count;
            squares += distance * (value - mean);
        }

        Scaling scaling() {
            double deviation = Math.sqrt(squares / (double) count);
            return new Scaling(mean, deviation > 0 ? deviation : 1);
        }
    }
}
