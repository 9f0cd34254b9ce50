package dev.assay.compute.model;

import com.google.common.math.LongMath;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.executor.Executor;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSummary;
import dev.assay.workflow.job.Segments;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Price;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.ClassWeights;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.work.Coding;
import dev.assay.workflow.work.Recipe;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** A job that has been checked against its data. The CLI and the coordinator both check, so both refuse alike. */
public record CheckedRecipe(Recipe recipe, ModelSummary model) {
    private static final long MOST_STEPS = 100_000_000;
    private static final long MOST_VALUES_IN_A_BATCH = 1L << 27;

    /** Returns the fit, or throws {@link InvalidJobException}. It loads no engine. */
    public static CheckedRecipe of(JobSpec job, Schema schema, List<Integer> shardRows, Engines engines) {
        JobSpec.Training training = job.training();
        if (Collections.min(shardRows) < 2) {
            int rows = shardRows.stream().mapToInt(Integer::intValue).sum();
            throw new InvalidJobException(
                    "shards",
                    "the data has " + rows + " training rows, and each shard needs two. Use at most " + rows / 2 + ".");
        }
        Set<Integer> batchShapes = new TreeSet<>(Comparator.reverseOrder());
        for (int rows : shardRows) {
            Batching batching = new Batching(rows, training.batchSize());
            batchShapes.add(batching.rowsIn(0));
            batchShapes.add(batching.rowsIn(batching.batches() - 1));
            if (training.stepsFor(rows) > MOST_STEPS) {
                throw new InvalidJobException(
                        "training.epochsPerRound", "makes a round of more than " + MOST_STEPS + " steps. Lower it.");
            }
        }
        if ((long) Collections.max(batchShapes) * schema.inputValues() > MOST_VALUES_IN_A_BATCH) {
            throw new InvalidJobException("training.batchSize", "makes a batch of more than 512 MiB. Lower it.");
        }
        if (training.targetAccuracy() != null && schema.classes().isEmpty()) {
            throw new InvalidJobException(
                    "training.targetAccuracy",
                    "a regression has no accuracy. Remove it, or use training.earlyStopping.");
        }
        long steps = (long) training.rounds() * training.stepsFor(Collections.min(shardRows));
        if (training.schedule().warmupSteps() > steps && job.verifies() == null && job.continues() == null) {
            throw new InvalidJobException(
                    "training.schedule.warmupSteps",
                    "is more than the " + steps + " steps that a shard takes in the whole job. Lower it.");
        }
        Executor executor = engines.executor(job.executor());
        Objective.requireMonitorable(training.monitored(), schema, executor);
        var spec = schema.modelSpec(job.model(), training.optimizer())
                .withExact(training.exact())
                .withClassWeights(Objective.classWeights(training.classWeights(), schema, executor));
        if (spec.exact() != null && !executor.computesExactly()) {
            throw new InvalidJobException(
                    "training.numerics",
                    "the " + executor.name()
                            + " executor has no exact arithmetic. Use pytorch, which runs layers too, or huggingface.");
        }
        if (training.optimizer().microBatchSize() != null && !executor.accumulatesGradients()) {
            throw new InvalidJobException(
                    "training.microBatchSize",
                    "the " + executor.name() + " executor takes a step in one pass. Remove it.");
        }
        if (spec.records() != null) {
            if (!(executor instanceof FileExecutor)) {
                throw new InvalidJobException(
                        "data.path",
                        "its rows are records, which the " + executor.name()
                                + " executor does not take. Use huggingface or pytorch, or save a table as CSV.");
            }
            // Their batches come in too many shapes to try each.
            batchShapes.retainAll(Set.of(Collections.max(batchShapes)));
        }
        try {
            Engines.Fit fit = engines.fit(job.executor(), spec, Collections.max(batchShapes));
            ModelSummary model = fit.summary();
            requirePayable(job, shardRows, model);
            Coding coding = job.codec() == null ? null : new Coding(job.codec(), model.buffers());
            if (coding != null) {
                var unusedUnlessInvalid = Plugins.coder(coding);
            }
            var recipe = new Recipe(
                    job.executor(),
                    fit.spec(),
                    training.batchSize(),
                    List.copyOf(batchShapes),
                    training.learningRate(),
                    training.schedule(),
                    training.seed(),
                    coding,
                    job.isResident() ? job.data() : null,
                    job.continues() == null ? null : job.roundsBefore());
            Segments.requireReadable(job, model.parameters());
            return new CheckedRecipe(recipe, model);
        } catch (InvalidModelException e) {
            throw new InvalidJobException(e.place(), Text.passage(e.getMessage()));
        } catch (ModelException e) {
            throw new InvalidJobException("model", Text.passage(e.getMessage()));
        }
    }

    /** The recipe with what only the packed rows tell. */
    public Recipe completed(JobSpec job, Manifest manifest, ChunkCache chunks) {
        return ClassWeights.BALANCED.equals(job.training().classWeights())
                ? recipe.with(recipe.model().withClassWeights(Objective.balanced(recipe.model(), manifest, chunks)))
                : recipe;
    }

    /** Such a job would wait for ever for funds that no ledger can hold. */
    private static void requirePayable(JobSpec job, List<Integer> shardRows, ModelSummary model) {
        JobSpec.Training training = job.training();
        long rowsInARound = shardRows.stream()
                .mapToLong(rows ->
                        (long) training.stepsFor(rows) * rows / new Batching(rows, training.batchSize()).batches())
                .sum();
        long rows = LongMath.saturatedMultiply(rowsInARound, training.rounds());
        if (new Price(job.creditsPerTflop(), model.trainingFlopsPerRow()).cover(rows) > Funding.MOST_CREDITS) {
            throw new InvalidJobException(
                    "pay.creditsPerTflop",
                    "makes the job cost more than the " + Funding.MOST_CREDITS
                            + " credits that a ledger can hold. Lower it.");
        }
    }
}
