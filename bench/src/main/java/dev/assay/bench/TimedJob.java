package dev.assay.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;

/** A job that has completed, and how long {@code assay run} took over it. */
record TimedJob(JsonNode result, double seconds) {
    String id() {
        return result.path("id").asText();
    }

    String hash() {
        return result.path("weightsSha256").asText();
    }

    double accuracy() {
        return result.path("accuracy").asDouble();
    }

    double total(String figureOfARound) {
        return result.path("rounds")
                .valueStream()
                .mapToDouble(round -> round.path(figureOfARound).asDouble())
                .sum();
    }

    /** Of the rounds after so many, up to and with the last. */
    double medianRoundSeconds(int after, int last) {
        return Quantiles.median()
                .compute(result.path("rounds")
                        .valueStream()
                        .limit(last)
                        .skip(after)
                        .map(round -> round.path("seconds").asDouble())
                        .toList());
    }
}
