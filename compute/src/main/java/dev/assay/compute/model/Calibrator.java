package dev.assay.compute.model;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Records;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.Calibration;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Measures this process's numeric profile for a model. Training's does not serve a request, which runs other batch
 * shapes, in another mode, and so other kernels. It remembers only until it exits, so a restart measures again.
 */
public final class Calibrator {
    private static final int STEPS_PER_SHAPE = 3;
    private static final int STEPS_PER_TRIAL = 4;
    private static final int TRIALS = 8;
    private static final Duration LONGEST_TRIALS = Duration.ofMillis(200);

    // Not the job's own rate: one that diverges ends in NaN on every machine, which would make them all look alike.
    private static final double LEARNING_RATE = 0.001;

    // A few outputs can round alike on unlike machines by chance.
    private static final int OUTPUT_BYTES_TO_COMPARE = 2_048;
    private static final int MOST_BATCHES = 128;
    private static final int MOST_BATCHES_OF_RECORDS = 2;

    private final Engines engines;
    /** By recipe, or by a request's computation. */
    private final Cache<Record, Calibration> known =
            CacheBuilder.newBuilder().maximumSize(64).build();

    private record Trial(Sha256 profile, double secondsPerBatch) {}

    public Calibrator(Engines engines) {
        this.engines = engines;
    }

    public Calibration calibrate(Recipe recipe) {
        return once(
                recipe,
                () -> new Trial(profile(recipe), 0),
                () -> new Trial(profileOfReplays(recipe), secondsPerStep(recipe)));
    }

    public Calibration calibrate(Computation computation) {
        return once(computation, () -> trial(computation), () -> trial(computation));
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
        return gives(calibrate(work.recipe()), work.profile());
    }

    public boolean canRun(Computation computation, Sha256 profile) {
        return gives(calibrate(computation), profile);
    }

    private static boolean gives(Calibration own, Sha256 profile) {
        return own.repeatable() && own.profile().equals(profile);
    }

    /** The second trial shows whether the first can be repeated, and gives the pace. */
    private Calibration once(Record subject, Supplier<Trial> firstTrial, Supplier<Trial> secondTrial) {
        Calibration calibration = known.getIfPresent(subject);
        if (calibration == null) {
            Sha256 profile = firstTrial.get().profile;
            Trial second = secondTrial.get();
            calibration = new Calibration(
                    profile, profile.equals(second.profile), second.secondsPerBatch, engines.describe());
            known.put(subject, calibration);
        }
        return calibration;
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
            // Untimed, since a first call may build the model.
            Checkpoint state = model.runSegment(Checkpoint.fresh(model.initialWeights(0)), steps(0, 1, batch));
            if (PackedFolder.in(recipe.model().definition()).containsKey(FileExecutor.BASE)) {
                // One step of a pretrained model is long enough to time.
                long started = System.nanoTime();
                var unused = model.runSegment(state, steps(1, 1, batch));
                return (double) (System.nanoTime() - started) / 1e9;
            }
            long best = Long.MAX_VALUE;
            long spent = 0;
            for (int trial = 0; trial < TRIALS && spent < LONGEST_TRIALS.toNanos(); trial++) {
                long started = System.nanoTime();
                state = model.runSegment(state, steps(1 + trial * STEPS_PER_TRIAL, STEPS_PER_TRIAL, batch));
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

    /** A model that fails does so on every machine, so all of them go on to the same other rows. */
    private Trial trial(Computation computation) {
        try {
            return trialAsItIs(computation);
        } catch (ModelException e) {
            ModelSpec gentler = computation.model().withTrialRows(computation.batchRows());
            return trialAsItIs(
                    new Computation(computation.executor(), gentler, computation.batchRows(), computation.files()));
        }
    }

    private Trial trialAsItIs(Computation computation) {
        try (Model model = engines.open(computation)) {
            Random random = new Random(0);
            Tensors weights = withoutZeros(model.initialWeights(0), random);
            Statement profile = Statement.of("assay/prediction-profile/1");
            // A file such as a text hides the last bits of the numbers behind it, so the scores count for files too.
            Computation scores =
                    new Computation(computation.executor(), computation.model(), computation.batchRows(), false);
            int batches = (int) Math.min(
                    computation.model().records() == null ? MOST_BATCHES : MOST_BATCHES_OF_RECORDS,
                    1 + OUTPUT_BYTES_TO_COMPARE / scores.outputBytes(scores.batchRows()));
            double seconds = 0;
            if (computation.model().records() == Records.UNLABELLED) {
                // Such a model has no scores, but its losses show as much.
                Batch batch = computation.model().madeUpBatch(2, random);
                profile.decimal(
                        model.evaluate(weights, List.of(batch).iterator()).lossSum());
            } else {
                seconds = run(model, scores, weights, batches, random, profile);
            }
            if (computation.files()) {
                seconds = run(model, computation, weights, 1, random, profile);
            }
            if (computation.files() && computation.model().exact() == null) {
                // The model's own function can use shapes that no trial reaches, and these choose their kernels.
                Numerics numerics = engines.numerics();
                profile.text(numerics.deviceKind()).number(numerics.threads()).number(numerics.portable() ? 1 : 0);
            }
            return new Trial(profile.sha256(), seconds);
        }
    }

    /** Adds the hash of some made-up batches' result to the profile, and returns the seconds that one took. */
    private static double run(
            Model model, Computation computation, Tensors weights, int batches, Random random, Statement profile) {
        Tensor inputs = computation
                .model()
                .madeUpBatch(batches * computation.batchRows(), random)
                .inputs();
        List<String> classNames = IntStream.range(0, computation.model().classes())
                .mapToObj(Integer::toString)
                .toList();
        long started = System.nanoTime();
        profile.hash(Sha256.of(new Predictor(computation, weights, classNames, inputs, 0, 0).run(model, done -> {})));
        return (double) (System.nanoTime() - started) / 1e9 / batches;
    }

    /** A layer that starts at zero would give the same outputs on any machine. */
    private static Tensors withoutZeros(Tensors weights, Random random) {
        Map<String, Tensor> filled = new TreeMap<>(weights.byName());
        filled.replaceAll((name, tensor) -> {
            if (tensor.type() != DataType.F32) {
                return tensor;
            }
            float[] values = tensor.toFloats();
            for (int i = 0; i < values.length; i++) {
                values[i] = values[i] == 0 ? (random.nextFloat() - 0.5f) / 16 : values[i];
            }
            return Tensor.ofFloats(tensor.shape(), values);
        });
        return new Tensors(filled);
    }
}
