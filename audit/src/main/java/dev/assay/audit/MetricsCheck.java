package dev.assay.audit;

import dev.assay.executor.Evaluation;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.RoundStatus;
import java.util.Map;
import java.util.Objects;

/** Holds the figures that a result states against those of the model that was trained again. */
final class MetricsCheck {
    // The coordinator that measured them may have had another device than the job's hosts, which rounds differently.
    private static final double TOLERANCE = 1e-3;

    private MetricsCheck() {}

    /** These decide when a job stops and which round it keeps. */
    static void check(RoundStatus stated, Evaluation measured) {
        String place = "round " + stated.round();
        requireClose(place, "loss", stated.loss(), measured.loss(), 1);
        if (stated.accuracy() != null) {
            requireClose(place, "accuracy", stated.accuracy(), measured.accuracy(), 1);
        }
    }

    static void check(Metrics stated, Metrics measured, double targetScale) {
        String place = "the metrics";
        if (stated instanceof Metrics.Regression claim && measured instanceof Metrics.Regression found) {
            requireClose(place, "RMSE", claim.rmse(), found.rmse(), targetScale);
            requireClose(place, "MAE", claim.mae(), found.mae(), targetScale);
        } else if (stated instanceof Metrics.Classification claim && measured instanceof Metrics.Classification found) {
            requireClose(place, "accuracy", claim.accuracy(), found.accuracy(), 1);
            requireClose(place, "mean precision", claim.macroPrecision(), found.macroPrecision(), 1);
            requireClose(place, "mean recall", claim.macroRecall(), found.macroRecall(), 1);
        } else if (stated instanceof Metrics.Tokens && measured instanceof Metrics.Tokens) {
            requireClose(place, "number of tokens", (double) stated.labels(), (double) measured.labels(), 1);
        } else {
            throw new AuditException(place, "they are those of another task than the data's");
        }
        Map<String, Double> own = Objects.requireNonNullElse(measured.own(), Map.of());
        Objects.requireNonNullElse(stated.own(), Map.<String, Double>of())
                .forEach((name, value) ->
                        requireClose(place, Text.harmless(name), value, own.getOrDefault(name, Double.NaN), 1));
    }

    private static void requireClose(String place, String figure, double stated, double measured, double unit) {
        if (!(Math.abs(stated - measured) <= TOLERANCE * Math.max(unit, Math.abs(measured)))) {
            throw new AuditException(
                    place, "the " + figure + " on the held-out rows is " + measured + ", and not " + stated);
        }
    }
}
