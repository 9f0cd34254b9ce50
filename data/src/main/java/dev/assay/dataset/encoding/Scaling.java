package dev.assay.dataset.encoding;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Standardises a number. */
public record Scaling(double mean, double scale) {
    /** For values with this mean and variance. A constant is only shifted. */
    public static Scaling fitting(double mean, double variance) {
        double deviation = Math.sqrt(variance);
        return new Scaling(mean, deviation > 0 ? deviation : 1);
    }

    /** Pixels have only a divisor. A node that has no scaling leaves numbers as they are. */
    public static Scaling read(JsonNode node) {
        return new Scaling(
                node.path("mean").asDouble(),
                node.path("scale").asDouble(node.path("divisor").asDouble(1)));
    }

    public void write(ObjectNode node) {
        node.put("mean", mean).put("scale", scale);
    }

    public float apply(double value) {
        return (float) ((value - mean) / scale);
    }
}
