package dev.assay.workflow.spec;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.CaseFormat;
import org.jspecify.annotations.Nullable;

/**
 * How a round's updates become the next weights. Each type reads only its own settings.
 *
 * @param trim the share of updates that {@code TRIMMED_MEAN} drops at each end
 * @param faulty how many false updates {@code KRUM} allows for; missing for as many as it can
 * @param keep how many of the best updates {@code KRUM} averages
 * @param momentum Nesterov's, or Adam's first beta
 * @param maxWeight the most that a site counts for, as a multiple of the median site
 * @param codec rounds the change that each round makes, so that hosts can fetch that in place of the weights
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
        double maxWeight,
        @Nullable CodecSpec codec) {
    public Aggregate(
            Type type,
            double trim,
            @Nullable Integer faulty,
            int keep,
            double learningRate,
            double momentum,
            double beta2,
            double epsilon,
            double maxWeight) {
        this(type, trim, faulty, keep, learningRate, momentum, beta2, epsilon, maxWeight, null);
    }

    public enum Type {
        MEAN,
        MEDIAN,
        TRIMMED_MEAN,
        KRUM,
        NESTEROV,
        ADAM;

        @JsonValue
        public String key() {
            return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
        }

        /** Whether a minority of false updates can move it only so far. */
        public boolean isRobust() {
            return this == MEDIAN || this == TRIMMED_MEAN || this == KRUM;
        }
    }
}
