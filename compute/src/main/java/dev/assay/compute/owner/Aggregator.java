package dev.assay.compute.owner;

import com.google.common.collect.Lists;
import dev.assay.compute.aggregation.Merger;
import dev.assay.compute.aggregation.Update;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.KeptStates;
import dev.assay.compute.model.WeightChange;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.compute.scoring.ParallelScoring;
import dev.assay.dataset.ChunkCache;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.Vault;
import dev.assay.tensor.Buffers;
import dev.assay.tensor.Geometry;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.owner.Aggregation;
import dev.assay.workflow.owner.Contribution;
import dev.assay.workflow.owner.Merging;
import dev.assay.workflow.owner.Stale;
import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.verification.UpdateStatistics;
import dev.assay.workflow.work.Recipe;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Merges a round's updates and scores the result on rows that no host has seen. */
public final class Aggregator {

    private static final long LARGEST_MODEL_TO_COPY = 64 << 20;

    private final Vault vault;
    private final CachedVault cached;
    private final Engines engines;
    private final ChunkCache chunks;

    public Aggregator(Vault vault, CachedVault cached, Engines engines, ChunkCache chunks) {
        this.vault = vault;
        this.cached = cached;
        this.engines = engines;
        this.chunks = chunks;
    }

    public Aggregation aggregate(
            Sealed dataset, Recipe recipe, Weights start, List<Contribution> uploads, Merging merging) {
        Aggregate rule = merging.rule();
        Set<String> buffers = Set.copyOf(merging.buffers());
        Checkpoint before = cached.withState(start);

        Function<Contribution, Update> reader = upload -> read(upload, before.weights(), recipe, buffers);
        try {
            List<Update> unread = Lists.transform(uploads, reader::apply);
            // Many updates would not fit in memory together.
            List<Update> updates = uploads.size() > JobSpec.MOST_UNGROUPED_SHARDS ? unread : List.copyOf(unread);
            Checkpoint merged = Merger.merge(rule, buffers, before, updates);
            Optional<WeightChange> change =
                    WeightChange.of(rule, merging.buffers(), before.weights(), merged.weights());
            Checkpoint after =
                    new Checkpoint(change.map(WeightChange::weights).orElse(merged.weights()), merged.optimizer());
            Supplier<Weights> storing = () -> {
                Weights stored = cached.store(after)
                        .withKept(KeptStates.after(vault, start.kept(), uploads))
                        .withChange(change.map(encoded -> vault.seal(encoded.bytes(), Purpose.WEIGHT_CHANGE))
                                .orElse(null));
                cached.supersede(start, uploads, stored);
                return stored;
            };
            return score(dataset, recipe, merging, before.weights(), updates, after.weights(), storing);
        } catch (BadBlobException e) {
            List<Integer> missing = uploads.stream()
                    .filter(upload -> isMissing(upload, reader))
                    .map(upload -> upload.task().shard())
                    .toList();
            if (missing.isEmpty()) {
                throw e;
            }
            return new Aggregation(null, missing, null);
        }
    }

    private static boolean isMissing(Contribution upload, Function<Contribution, Update> reader) {
        try {
            var unused = reader.apply(upload);
            return false;
        } catch (BadBlobException e) {
            return true;
        }
    }

    /** The weights are stored while a second thread scores them. */
    private Aggregation score(
            Sealed dataset,
            Recipe recipe,
            Merging merging,
            Tensors before,
            List<Update> updates,
            Tensors merged,
            Supplier<Weights> storing) {
        HeldOut heldOut = heldOut(dataset, recipe);
        if (heldOut == null) {
            return new Aggregation(new Aggregation.Merged(storing.get(), null, null, 0, List.of()), List.of(), null);
        }
        // A second copy of the owner's own code would be a second process.
        boolean split = !engines.executor(recipe.executor()).runsOwnersCode()
                && Buffers.size(Safetensors.parts(merged)) <= LARGEST_MODEL_TO_COPY;
        try (ParallelScoring scoring = new ParallelScoring(
                        split ? heldOut.byChunk() : List.of(heldOut), merged, () -> engines.open(recipe));
                Model model = engines.open(recipe)) {
            double startLoss = 0;
            List<UpdateStatistics> statistics = List.of();
            if (merging.screened()) {
                startLoss =
                        heldOut.evaluate(model, before, heldOut.screeningRows()).loss();
                Tensors mean = merging.rule().type() == Aggregate.Type.MEAN
                                && merging.rule().codec() == null
                        ? merged
                        : Merger.mean(updates);
                statistics = statistics(before, updates, mean, update -> screeningLoss(heldOut, model, update));
            }
            Weights stored = storing.get();
            Double trainingLoss = trainingLoss(dataset, recipe, model, merged);
            Double monitored = heldOut.monitored(model, merged, merging.monitor());
            Evaluation score = scoring.finish(model);
            return new Aggregation(
                    new Aggregation.Merged(
                            stored,
                            heldOut.accuracy(score),
                            score.loss(),
                            startLoss,
                            statistics,
                            trainingLoss,
                            monitored),
                    List.of(),
                    null);
        } catch (ModelException e) {
            return new Aggregation(
                    null, List.of(), "the model failed on the held-out rows: " + Text.passage(e.getMessage()));
        }
    }

    /** Missing where the rows stay on their sites, which then do the scoring. */
    private @Nullable HeldOut heldOut(Sealed dataset, Recipe recipe) {
        return recipe.resident() == null ? new HeldOut(chunks, cached.manifest(dataset), recipe) : null;
    }

    private Update read(Contribution upload, Tensors current, Recipe recipe, Set<String> buffers) {
        Stale stale = upload.stale();
        Tensors from = stale == null ? current : cached.weights(stale.start());
        Update update = new Update(cached.upload(upload.task(), upload.upload(), from, recipe.coding()), upload.rows());
        return stale == null ? update : update.stale(from, current, stale.rounds(), buffers);
    }

    private static List<UpdateStatistics> statistics(
            Tensors before, List<Update> updates, Tensors mean, ToDoubleFunction<Tensors> loss) {
        double allRows = updates.stream().mapToDouble(Update::rows).sum();
        double meanSquared = Geometry.dot(before, mean, mean);
        return updates.stream()
                .map(update -> {
                    Tensors after = update.weights();
                    double squared = Geometry.dot(before, after, after);
                    double cosine = updates.size() == 1
                            ? 0
                            : cosineWithOthers(
                                    squared, Geometry.dot(before, after, mean), meanSquared, update.rows() / allRows);
                    return new UpdateStatistics(Math.sqrt(squared), cosine, loss.applyAsDouble(after));
                })
                .toList();
    }

    /** An update on which the model fails stands out, as one with no finite loss does. */
    private static double screeningLoss(HeldOut heldOut, Model model, Tensors update) {
        try {
            return heldOut.evaluate(model, update, heldOut.screeningRows()).loss();
        } catch (ModelException e) {
            return Double.NaN;
        }
    }

    /** It is only shown, so a model that fails on these rows has none. */
    private @Nullable Double trainingLoss(Sealed dataset, Recipe recipe, Model model, Tensors weights) {
        try {
            double loss = HeldOut.sampleOfTraining(chunks, cached.manifest(dataset), recipe)
                    .evaluate(model, weights)
                    .loss();
            return Double.isFinite(loss) ? loss : null;
        } catch (ModelException e) {
            return null;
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
