package dev.assay.owner;

import dev.assay.dataset.ChunkCache;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.WeightedMean;
import dev.assay.training.Engines;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.owner.OwnerActivities;
import dev.assay.workflow.verification.UpdateStatistics;
import dev.assay.workflow.work.Recipe;
import java.util.ArrayList;
import java.util.List;

/** Merges a round's updates and scores the result on rows that no host has seen. */
final class Aggregator {

    private final Holdings holdings;
    private final Engines engines;
    private final ChunkCache chunks;

    Aggregator(Vault vault, Holdings holdings, Engines engines) {
        this.holdings = holdings;
        this.engines = engines;
        this.chunks = new ChunkCache(vault);
    }

    Aggregation aggregate(Sealed dataset, Recipe recipe, Weights start, List<OwnerActivities.Contribution> updates) {
        HeldOut heldOut = new HeldOut(chunks, holdings.manifest(dataset), recipe);
        Tensors before = holdings.weights(start);
        WeightedMean mean = new WeightedMean(before);
        List<Integer> missing = new ArrayList<>();
        for (OwnerActivities.Contribution update : updates) {
            try {
                mean.add(holdings.upload(update.task(), update.upload()), update.rows());
            } catch (BadBlobException e) {
                missing.add(update.task().shard());
            }
        }
        if (!missing.isEmpty()) {
            return new Aggregation(null, missing, null);
        }
        Tensors merged = mean.result();
        try (Model model = engines.open(recipe)) {
            Evaluation score = heldOut.evaluate(model, merged);
            double startLoss =
                    heldOut.evaluate(model, before, HeldOut.SCREENING_ROWS).loss();
            double allRows = updates.stream()
                    .mapToDouble(OwnerActivities.Contribution::rows)
                    .sum();
            double mergedSquared = Geometry.dot(before, merged, merged);
            List<UpdateStatistics> statistics = new ArrayList<>();
            for (OwnerActivities.Contribution update : updates) {
                Tensors after = holdings.upload(update.task(), update.upload());
                double squared = Geometry.dot(before, after, after);
                double cosine = updates.size() == 1
                        ? 0
                        : cosineWithOthers(
                                squared, Geometry.dot(before, after, merged), mergedSquared, update.rows() / allRows);
                statistics.add(new UpdateStatistics(Math.sqrt(squared), cosine, screeningLoss(heldOut, model, after)));
            }
            Weights stored = holdings.store(merged);
            holdings.forget(start, updates);
            Double accuracy = recipe.model().classes() == 0 ? null : score.accuracy();
            return new Aggregation(
                    new Aggregation.Merged(stored, accuracy, score.loss(), startLoss, statistics), List.of(), null);
        } catch (ModelException e) {
            return new Aggregation(
                    null, List.of(), "the model failed on the held-out rows: " + Text.passage(e.getMessage()));
        }
    }

    /** An update on which the model fails stands out, as one with no finite loss does. */
    private static double screeningLoss(HeldOut heldOut, Model model, Tensors update) {
        try {
            return heldOut.evaluate(model, update, HeldOut.SCREENING_ROWS).loss();
        } catch (ModelException e) {
            return Double.NaN;
        }
    }

    /** A model that cannot be measured is still the job's work, so that does not fail the job. */
    Measurement measure(Sealed dataset, Recipe recipe, Weights weights) {
        HeldOut heldOut = new HeldOut(chunks, holdings.manifest(dataset), recipe);
        Tensors stored = holdings.reread(weights);
        try (Model model = engines.open(recipe)) {
            return new Measurement(heldOut.measure(model, stored), null);
        } catch (ModelException e) {
            return new Measurement(null, Text.passage(e.getMessage()));
        }
    }

    /** The others' sum is the merged update less this update's share, so three dot products give the angle to it. */
    static double cosineWithOthers(double ownSquared, double ownDotMerged, double mergedSquared, double share) {
        double othersSquared = mergedSquared - 2 * share * ownDotMerged + share * share * ownSquared;
        return ownSquared > 0 && othersSquared > 0
                ? (ownDotMerged - share * ownSquared) / Math.sqrt(ownSquared * othersSquared)
                : 0;
    }
}
