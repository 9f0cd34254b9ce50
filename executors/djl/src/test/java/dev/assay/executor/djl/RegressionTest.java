package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RegressionTest {
    private static final Map<String, Object> LINE = Map.of("linear", Map.of("units", 1, "bias", false));
    private static final Tensors SLOPE = new Tensors(Map.of("0.weight", Tensor.ofFloats(List.of(1, 1), 1)));

    // With a slope of 1 the errors are -2 and -4, so the mean squared error is 10 and its gradient -10.
    private static final Batch BATCH =
            new Batch(Tensor.ofFloats(List.of(2, 1), 1, 2), Tensor.ofFloats(List.of(2), 3, 6));

    @Test
    void theLossIsTheMeanSquaredError() {
        try (Model model = Examples.open(line(0))) {
            assertThat(model.evaluate(SLOPE, List.of(BATCH).iterator())).isEqualTo(new Evaluation(2, 0, 20));
            assertThat(model.predict(SLOPE, BATCH.inputs())).isEqualTo(BATCH.inputs());
        }
        assertThat(slopeAfterOneStep(0)).isCloseTo(2, within(1e-6f));
    }

    @Test
    void onlyAGradientOverTheLimitIsClipped() {
        assertThat(slopeAfterOneStep(4)).isCloseTo(1.4f, within(1e-6f));
        assertThat(slopeAfterOneStep(11)).isEqualTo(slopeAfterOneStep(0));
    }

    @Test
    void severalOutputsAreRefused() {
        ModelSpec spec = Examples.spec(List.of(1), 0, Examples.SGD, Map.of("linear", 3));

        assertThatThrownBy(() -> new DjlExecutor().check(spec))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContaining("regression predicts one number. End it with {linear: 1}");
    }

    @Test
    void tokensAreRefusedWithTheWayOut() {
        ModelSpec spec = new ModelSpec(Map.of("layers", List.of(LINE)), List.of(8), 5, List.of(8), 5, Examples.SGD);

        assertThatThrownBy(() -> new DjlExecutor().check(spec))
                .isInstanceOf(InvalidModelException.class)
                .hasMessageContainingAll("tokens", "executor: pytorch");
    }

    private static float slopeAfterOneStep(double clipNorm) {
        return Examples.runAlone(line(clipNorm), Checkpoint.fresh(SLOPE), List.of(new Step(0, 0, 0.1, BATCH)))
                .weights()
                .get("0.weight")
                .toFloats()[0];
    }

    private static ModelSpec line(double clipNorm) {
        return Examples.spec(List.of(1), 0, new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 0, clipNorm), LINE);
    }
}
