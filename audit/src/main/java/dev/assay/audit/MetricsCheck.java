package dev.assay.audit;

import static java.util.Objects.requireNonNull;

import dev.assay.compute.scoring.HeldOut;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.Tensors;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.work.Recipe;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the figures that a result states against those of the model that was trained again. */
record MetricsCheck(
        JobStatus result, Monitor monitor, Model model, Manifest manifest, Recipe recipe, ChunkCache chunks) {
    // The coordinator that measured them may have had another device than the job's hosts, which rounds differently.
    private static final double TOLERANCE = 1e-3;

    /** These decide when a job stops and which round it keeps. */
    void checkRound(RoundStatus stated, Tensors weights) {
        checkScore(
                "round " + stated.round(),
                new ModelScore(stated.loss(), stated.accuracy(), stated.monitored(), null),
                weights);
        checkIfDelivered(stated.round(), weights);
    }

    void checkStart(Tensors weights) {
        if (result.start() != null) {
            checkScore("the first weights", result.start(), weights);
        }
        checkIfDelivered(0, weights);
    }

    private void checkScore(String place, ModelScore stated, Tensors weights) {
        HeldOut heldOut = new HeldOut(chunks, manifest, recipe);
        Evaluation measured = heldOut.evaluate(model, weights);
        check(place, "loss", stated.loss(), measured::loss);
        check(place, "accuracy", stated.accuracy(), measured::accuracy);
        check(place, monitor.name(), stated.monitored(), () -> heldOut.monitored(model, weights, monitor));
    }

    private void checkIfDelivered(int round, Tensors weights) {
        if (round != result.modelRound()) {
            return;
        }
        double scale = manifest.schema().targetScale();
        if (result.metrics() != null) {
            check(
                    "the metrics",
                    result.metrics(),
                    new HeldOut(chunks, manifest, recipe).measure(model, weights),
                    scale);
        }
        ModelScore stated = result.test();
        if (stated != null) {
            ModelScore measured = requireNonNull(HeldOut.test(chunks, manifest, recipe, model, weights));
            check("data.test", "loss", stated.loss(), measured::loss);
            check("data.test", requireNonNull(stated.metrics()), requireNonNull(measured.metrics()), scale);
        }
    }

    private static void check(
            String place, String figure, @Nullable Double stated, Supplier<@Nullable Double> measured) {
        if (stated != null) {
            requireClose(
                    place, Text.harmless(figure), stated, Objects.requireNonNullElse(measured.get(), Double.NaN), 1);
        }
    }

    private static void check(String place, Metrics stated, Metrics measured, double targetScale) {
        if (stated instanceof Metrics.Regression claim && measured instanceof Metrics.Regression found) {
            requireClose(place, "RMSE", claim.rmse(), found.rmse(), targetScale);
            requireClose(place, "MAE", claim.mae(), found.mae(), targetScale);
        } else if (stated instanceof Metrics.Classification claim && measured instanceof Metrics.Classification found) {
            requireClose(place, "accuracy", claim.accuracy(), found.accuracy(), 1);
            requireClose(place, "mean precision", claim.macroPrecision(), found.macroPrecision(), 1);
            requireClose(place, "mean recall", claim.macroRecall(), found.macroRecall(), 1);
            check(place, "mean F1", claim.macroF1(), found::macroF1);
            check(place, "AUC", claim.auc(), found::auc);
            check(place, "perplexity", claim.perplexity(), found::perplexity);
        } else if (stated instanceof Metrics.Tokens claim && measured instanceof Metrics.Tokens found) {
            check(place, "perplexity", claim.perplexity(), found::perplexity);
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
