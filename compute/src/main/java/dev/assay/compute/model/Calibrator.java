package dev.assay.compute.model;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.Step;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Measures this process's numeric profile for a model. It remembers only until it exits, so a restart measures again. */
public final class Calibrator {
    private static final int STEPS_PER_SHAPE = 3;
    private static final int STEPS_PER_TRIAL = 4;
    private static final int TRIALS = 8;
    private static final Duration LONGEST_TRIALS = Duration.ofMillis(200);

    // Not the job's own rate: one that diverges ends in NaN on every machine, which would make them all look alike.
    private static final double LEARNING_RATE = 0.001;

    private final Engines engines;
    private final Cache<Recipe, Calibration> known =
            CacheBuilder.newBuilder().maximumSize(32).build();

    public Calibrator(Engines engines) {
        this.engines = engines;
    }

    public Calibration calibrate(Recipe recipe) {
        Calibration calibration = known.getIfPresent(recipe);
        if (calibration == null) {
            Sha256 profile = profile(recipe);
            calibration = new Calibration(
                    profile, profile.equals(profileOfReplays(recipe)), secondsPerStep(recipe), engines.describe());
            known.put(recipe, calibration);
        }
        return calibration;
    }

    /** The same with the pace measured afresh: a process gets quicker as it warms, and its machine's load changes. */
    public Calibration probe(Recipe recipe) {
        Calibration earlier = known.getIfPresent(recipe);
        if (earlier == null) {
            return calibrate(recipe);
        }
        try {
            return new Calibration(earlier.profile(), earlier.repeatable(), secondsPerStep(recipe), earlier.numerics());
        } catch (ModelException e) {
            // If the model is at fault, real work shows it, and the referee can confirm it.
            return earlier;
        }
    }

    public Optional<Calibration> known(Recipe recipe) {
        return Optional.ofNullable(known.getIfPresent(recipe));
    }

    /** Whether this process would compute the very bits that the work asks for. */
    public boolean canRun(ShardRound work) {
        Calibration own = calibrate(work.recipe());
        return own.repeatable() && own.profile().equals(work.profile());
    }

    private Sha256 profile(Recipe recipe) {
        try (Model model = engines.open(recipe)) {
            return profile(recipe, model.initialWeights(0), model::runSegment);
        }
    }

    /** Runs each segment alone, as a verifier does, so that state which no checkpoint holds shows up here. */
    private Sha256 profileOfReplays(Recipe recipe) {
        Tensors initial;
        try (Model model = engines.open(recipe)) {
            initial = model.initialWeights(0);
        }
        return profile(recipe, initial, (start, steps) -> {
            try (Model model = engines.open(recipe)) {
                return model.runSegment(new Checkpoint(start.weights(), start.optimizer()), steps);
            }
        });
    }

    private static Sha256 profile(
            Recipe recipe, Tensors initial, BiFunction<Checkpoint, Iterator<Step>, Checkpoint> segment) {
        Random random = new Random(0);
        Checkpoint state = Checkpoint.fresh(initial);
        Statement results = Statement.of("assay/profile/1");
        int taken = 0;
        for (int rows : recipe.batchShapes()) {
            Batch batch = recipe.model().madeUpBatch(rows, random);
            state = segment.apply(state, steps(taken, 1, batch));
            state = segment.apply(state, steps(taken + 1, STEPS_PER_SHAPE - 1, batch));
            results.hash(Safetensors.sha256(state.weights())).hash(Safetensors.sha256(state.optimizer()));
            taken += STEPS_PER_SHAPE;
        }
        // A host without the job's codec, or with another version of it, must not get work that it would be convicted
        // for.
        Upload.of(new ShardRound(0, 0, 0, 0, recipe, results.sha256()), initial, state.weights())
                .boundaries()
                .forEach(encoded -> results.hash(encoded.weights()));
        return results.sha256();
    }

    /** The best of a few short trials: whatever else runs on the machine can only slow one down. */
    private double secondsPerStep(Recipe recipe) {
        try (Model model = engines.open(recipe)) {
            Batch batch = recipe.model().madeUpBatch(recipe.batchShapes().get(0), new Random(0));
            Checkpoint state = Checkpoint.fresh(model.initialWeights(0));
            long best = Long.MAX_VALUE;
            long spent = 0;
            for (int trial = 0; trial < TRIALS && spent < LONGEST_TRIALS.toNanos(); trial++) {
                long started = System.nanoTime();
                state = model.runSegment(state, steps(trial * STEPS_PER_TRIAL, STEPS_PER_TRIAL, batch));
                long took = System.nanoTime() - started;
                best = Math.min(best, took);
                spent += took;
            }
            return (double) best / STEPS_PER_TRIAL / 1e9;
        }
    }

    private static Iterator<Step> steps(int first, int count, Batch batch) {
        return IntStream.range(first, first + count)
                .mapToObj(index -> new Step(index, index, LEARNING_RATE, batch))
                .iterator();
    }
}
