package dev.assay.dataset.encoding;

/** Standardises a number. */
public record Scaling(double mean, double scale) {
    /** For values with this mean and variance. A constant is only shifted. */
    public static Scaling fitting(double mean, double variance) {
        double deviation = Math.sqrt(variance);
        return new Scaling(mean, deviation > 0 ? deviation : 1);
    }

    public float apply(double value) {
        return (float) ((value - mean) / scale);
    }
}
