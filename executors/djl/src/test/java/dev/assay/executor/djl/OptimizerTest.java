package dev.assay.executor.djl;

import static dev.assay.executor.djl.Examples.runAlone;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the optimizers to their textbook formulas, in double precision, on a model of two weights. */
class OptimizerTest {
    private static final float[] INPUTS = {2, -0.5f, 1};
    private static final long[] LABELS = {0, 1, 1};
    private static final float[] FIRST_WEIGHTS = {-0.75f, 0.5f};

    @ParameterizedTest
    @MethodSource("dev.assay.executor.djl.Examples#optimizers")
    void followsTheFormulaAsTheLearningRateChanges(Optimizer optimizer) {
        assertFollowsFormula(optimizer, 0);
    }

    @ParameterizedTest
    @MethodSource("dev.assay.executor.djl.Examples#optimizers")
    void anEmptyStateCountsAsZerosAtAnyStep(Optimizer optimizer) {
        assertFollowsFormula(optimizer, 7);
    }

    private static void assertFollowsFormula(Optimizer optimizer, int firstIndex) {
        ModelSpec spec = Examples.spec(List.of(1), 2, optimizer, Map.of("linear", Map.of("units", 2, "bias", false)));
        Batch batch = new Batch(Tensor.ofFloats(List.of(3, 1), INPUTS), Tensor.ofLongs(List.of(3), LABELS));
        List<Step> steps = IntStream.range(0, 5)
                .mapToObj(i -> new Step(firstIndex + i, 0, 0.3 / (i + 1), batch))
                .toList();
        Tensors weights = new Tensors(Map.of("0.weight", Tensor.ofFloats(List.of(2, 1), FIRST_WEIGHTS)));

        Checkpoint end = runAlone(spec, Checkpoint.fresh(weights), steps);

        assertThat(end.weights().get("0.weight").toFloats()).containsExactly(expected(optimizer, steps), within(1e-6f));
    }

    private static float[] expected(Optimizer optimizer, List<Step> steps) {
        double[] weights = {FIRST_WEIGHTS[0], FIRST_WEIGHTS[1]};
        double[] first = new double[2];
        double[] second = new double[2];
        for (Step step : steps) {
            double[] gradients = gradients(weights);
            for (int i = 0; i < 2; i++) {
                double gradient = gradients[i] + optimizer.proximal() * (weights[i] - FIRST_WEIGHTS[i]);
                if (optimizer.type() == Optimizer.Type.ADAMW) {
                    weights[i] -= step.learningRate() * optimizer.weightDecay() * weights[i];
                } else {
                    gradient += optimizer.weightDecay() * weights[i];
                }
                if (optimizer.type() == Optimizer.Type.SGD) {
                    first[i] = optimizer.momentum() * first[i] + gradient;
                    weights[i] -= step.learningRate() * first[i];
                } else {
                    first[i] = optimizer.beta1() * first[i] + (1 - optimizer.beta1()) * gradient;
                    second[i] = optimizer.beta2() * second[i] + (1 - optimizer.beta2()) * gradient * gradient;
                    double mean = first[i] / (1 - Math.pow(optimizer.beta1(), step.index() + 1));
                    double square = second[i] / (1 - Math.pow(optimizer.beta2(), step.index() + 1));
                    weights[i] -= step.learningRate() * mean / (Math.sqrt(square) + optimizer.epsilon());
                }
            }
        }
        return new float[] {(float) weights[0], (float) weights[1]};
    }

    /** With two classes, cross-entropy is logistic regression on the difference of the weights. */
    private static double[] gradients(double[] weights) {
        double second = 0;
        for (int row = 0; row < INPUTS.length; row++) {
            double probability = 1 / (1 + Math.exp((weights[0] - weights[1]) * INPUTS[row]));
            second += (probability - (double) LABELS[row]) * INPUTS[row] / INPUTS.length;
        }
        return new double[] {-second, second};
    }
}
