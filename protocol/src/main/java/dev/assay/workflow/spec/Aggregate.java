package dev.assay.workflow.spec;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * How a round's updates become the next weights. Each type reads only its own settings.
 *
 * @param trim the share of updates that {@code TRIMMED_MEAN} drops at each end
 * @param faulty how many false updates {@code KRUM} allows for; missing for as many as it can
 * @param keep how many of the best updates {@code KRUM} averages
 * @param momentum Nesterov's, or Adam's first beta
 * @param maxWeight the most that a site counts for, as a multiple of the median site
 */
public record Aggregate(
        Type type,
        double trim,
        @Nullable Integer faulty,
        int keep,
        double learningRate,
        double momentum,
        double beta2,
        double epsilon,
        double maxWeight) {
    public static final Aggregate MEAN = AggregateParser.defaults(Type.MEAN);

    /** Reads an {@code aggregate} section that stands outside a job. */
    public static Aggregate parse(JsonNode section) {
        return AggregateParser.parse(new Section("aggregate", section), /* resident= */ false);
    }

    public enum Type {
        MEAN("mean"),
        MEDIAN("median"),
        TRIMMED_MEAN("trimmedMean"),
        KRUM("krum"),
        NESTEROV("nesterov"),
        ADAM("adam");

        private final String key;

        Type(String key) {
            this.key = key;
        }

        @JsonValue
        public String key() {
            return key;
        }

        /** Whether a minority of false updates can move it only so far. */
        public boolean isRobust() {
            return this == MEDIAN || this == TRIMMED_MEAN || this == KRUM;
        }
    }
}
