package dev.assay.training;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.dataset.BatchBuilder;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Measures this process's numeric profile for a model. It remembers only until it exits, so a restart measures again. */
public final class Calibrator {
    private static final int STEPS_PER_SHAPE = 6;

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
            Pass first = pass(recipe);
            Pass second = pass(recipe);
            calibration = new Calibration(
                    first.hash,
                    first.hash.equals(second.hash),
                    Math.min(first.secondsPerStep, second.secondsPerStep),
                    engines.describe());
            known.put(recipe, calibration);
        }
        return calibration;
    }

    /** Whether this process would compute the very bits that the work asks for. */
    public boolean canRun(ShardRound work) {
        Calibration own = calibrate(work.recipe());
        return own.repeatable() && own.profile().equals(work.profile());
    }

    private record Pass(Sha256 hash, double secondsPerStep) {}

    private Pass pass(Recipe recipe) {
        try (Model model = engines.open(recipe)) {
            Random random = new Random(0);
            Checkpoint state = Checkpoint.fresh(model.initialWeights(0));
            Statement results = Statement.of("assay/profile/1");
            double slowest = 0;
            int taken = 0;
            for (int rows : recipe.batchShapes()) {
                Batch batch = madeUp(recipe.model(), rows, random);
                Iterator<Step> steps = IntStream.range(taken, taken + STEPS_PER_SHAPE)
                        .mapToObj(index -> new Step(index, index, LEARNING_RATE, batch))
                        .iterator();
                long started = System.nanoTime();
                state = model.runSegment(state, steps);
                slowest = Math.max(slowest, (System.nanoTime() - started) / 1e9 / STEPS_PER_SHAPE);
                results.hash(Safetensors.sha256(state.weights())).hash(Safetensors.sha256(state.optimizer()));
                taken += STEPS_PER_SHAPE;
            }
            return new Pass(results.sha256(), slowest);
        }
    }

    private static Batch madeUp(ModelSpec model, int rows, Random random) {
        List<Integer> shape = BatchBuilder.shape(rows, model.inputShape());
        float[] inputs = new float[shape.stream().reduce(1, Math::multiplyExact)];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = 2 * random.nextFloat() - 1;
        }
        long[] labels = new long[rows];
        Arrays.setAll(labels, row -> random.nextInt(model.classes()));
        return new Batch(Tensor.ofFloats(shape, inputs), Tensor.ofLongs(List.of(rows), labels));
    }
}
