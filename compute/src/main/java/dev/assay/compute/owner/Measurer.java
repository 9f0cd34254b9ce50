package dev.assay.compute.owner;

import dev.assay.compute.model.Engines;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensors;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Measurement;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.work.Recipe;
import java.util.Optional;

/** Scores the models that a job may deliver. */
public record Measurer(CachedVault cached, Engines engines, ChunkCache chunks) {
    /** A model that cannot be measured is still the job's work, so that does not fail the job. */
    public Measurement measure(Sealed dataset, Recipe recipe, Weights weights) {
        Tensors stored = cached.reread(weights);
        if (recipe.resident() != null) {
            return new Measurement(null, null);
        }
        Manifest manifest = cached.manifest(dataset);
        Metrics metrics = null;
        try (Model model = engines.open(recipe)) {
            metrics = new HeldOut(chunks, manifest, recipe).measure(model, stored);
            return new Measurement(metrics, null, HeldOut.test(chunks, manifest, recipe, model, stored));
        } catch (ModelException e) {
            return new Measurement(metrics, Text.passage(e.getMessage()));
        }
    }

    /** Empty for weights that are lost, or that the model fails on. */
    public Optional<ModelScore> score(Sealed dataset, Recipe recipe, Weights weights, Monitor monitor) {
        HeldOut heldOut = new HeldOut(chunks, cached.manifest(dataset), recipe);
        if (!cached.has(weights)) {
            return Optional.empty();
        }
        try (Model model = engines.open(recipe)) {
            Tensors stored = cached.reread(weights);
            Evaluation score = heldOut.evaluate(model, stored);
            return Optional.of(new ModelScore(
                            score.loss(), heldOut.accuracy(score), heldOut.monitored(model, stored, monitor), null))
                    .filter(found -> Double.isFinite(found.loss()));
        } catch (ModelException e) {
            return Optional.empty();
        }
    }
}
