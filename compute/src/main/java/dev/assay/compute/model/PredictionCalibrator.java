package dev.assay.compute.model;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.DataType;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.work.Calibration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Measures this process's numeric profile for a request. Training's does not serve: it runs other batch shapes, in
 * another mode, and so other kernels. It remembers only until it exits, so a restart measures again.
 */
public final class PredictionCalibrator {
    // A few outputs can round alike on unlike machines by chance.
    private static final int OUTPUT_BYTES_TO_COMPARE = 2_048;
    private static final int MOST_BATCHES = 128;

    private final Engines engines;
    private final Cache<Computation, Calibration> known =
            CacheBuilder.newBuilder().maximumSize(32).build();

    private record Trial(Sha256 profile, double secondsPerBatch) {}

    public PredictionCalibrator(Engines engines) {
        this.engines = engines;
    }

    public Calibration calibrate(Computation computation) {
        Calibration calibration = known.getIfPresent(computation);
        if (calibration == null) {
            Trial first = trial(computation);
            Trial second = trial(computation);
            calibration = new Calibration(
                    first.profile, first.profile.equals(second.profile), second.secondsPerBatch, engines.describe());
            known.put(computation, calibration);
        }
        return calibration;
    }

    /** Whether this process would compute the very bits of that profile. */
    public boolean has(Computation computation, Sha256 profile) {
        Calibration own = calibrate(computation);
        return own.repeatable() && own.profile().equals(profile);
    }

    private Trial trial(Computation computation) {
        try (Model model = engines.open(computation)) {
            Random random = new Random(0);
            Tensors weights = withoutZeros(model.initialWeights(0), random);
            Statement profile = Statement.of("assay/prediction-profile/1");
            // A file such as a text hides the last bits of the numbers behind it, so the scores count for files too.
            Computation scores =
                    new Computation(computation.executor(), computation.model(), computation.batchRows(), false);
            int batches =
                    (int) Math.min(MOST_BATCHES, 1 + OUTPUT_BYTES_TO_COMPARE / scores.outputBytes(scores.batchRows()));
            double seconds = run(model, scores, weights, batches, random, profile);
            if (computation.files()) {
                seconds = run(model, computation, weights, 1, random, profile);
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
