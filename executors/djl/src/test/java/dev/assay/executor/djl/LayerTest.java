package dev.assay.executor.djl;

import static dev.assay.executor.djl.Examples.PLAIN_SGD;
import static dev.assay.executor.djl.Examples.fresh;
import static dev.assay.executor.djl.Examples.open;
import static dev.assay.executor.djl.Examples.runAlone;
import static dev.assay.executor.djl.Examples.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LayerTest {
    /** What each layer makes of the image [[-1, 0], [1, 2]] in evaluation mode. */
    static Stream<Arguments> outputs() {
        Map<String, Integer> padded = Map.of("kernel", 2, "padding", 1);
        return Stream.of(
                Arguments.of("relu", new float[] {0, 0, 1, 2}),
                Arguments.of("gelu", new float[] {-0.158655f, 0, 0.841345f, 1.9545f}),
                Arguments.of("tanh", new float[] {-0.761594f, 0, 0.761594f, 0.964028f}),
                Arguments.of("sigmoid", new float[] {0.268941f, 0.5f, 0.731059f, 0.880797f}),
                Arguments.of("dropout", new float[] {-1, 0, 1, 2}),
                Arguments.of("batchNorm", new float[] {-0.999995f, 0, 0.999995f, 1.99999f}),
                Arguments.of("layerNorm", new float[] {-0.99998f, 0.99998f, -0.99998f, 0.99998f}),
                Arguments.of(Map.of("maxPool", padded), new float[] {-1, 0, 1, 2}),
                Arguments.of(Map.of("avgPool", padded), new float[] {-0.25f, 0, 0.25f, 0.5f}));
    }

    @ParameterizedTest
    @MethodSource("outputs")
    void computesItsDefinition(Object layer, float[] expected) {
        ModelSpec spec = spec(List.of(1, 2, 2), 4, PLAIN_SGD, layer, "flatten", linearWithoutBias(4));
        Tensor identity = Tensor.ofFloats(List.of(4, 4), 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
        try (Model model = open(spec)) {
            Tensor outputs = model.predict(
                    Examples.with(model.initialWeights(1), "2.weight", identity),
                    Tensor.ofFloats(List.of(1, 1, 2, 2), -1, 0, 1, 2));

            assertThat(outputs.shape()).containsExactly(1, 4);
            assertThat(outputs.toFloats()).containsExactly(expected, within(2e-6f));
        }
    }

    @Test
    void convolutionSlidesItsKernelOverThePaddedImage() {
        Object convolution = Map.of("conv2d", Map.of("filters", 1, "kernel", 2, "stride", 2, "padding", 1));
        Tensors weights = new Tensors(Map.of(
                "0.weight", Tensor.ofFloats(List.of(1, 1, 2, 2), 1, 10, 100, 1000),
                "0.bias", Tensor.ofFloats(List.of(1), 0.5f)));
        try (Model model = open(spec(List.of(1, 2, 2), 4, PLAIN_SGD, convolution, "flatten"))) {
            assertThat(model.predict(weights, Tensor.ofFloats(List.of(1, 1, 2, 2), 1, 2, 3, 4))
                            .toFloats())
                    .containsExactly(1000.5f, 200.5f, 30.5f, 4.5f);
        }
    }

    @Test
    void batchNormTracksTheMeanTheUnbiasedVarianceAndTheSteps() {
        ModelSpec spec = spec(List.of(2), 2, PLAIN_SGD, "batchNorm");
        Batch batch = new Batch(Tensor.ofFloats(List.of(2, 2), 1, 10, 3, 14), Tensor.ofLongs(List.of(2), 0, 1));

        Tensors weights =
                runAlone(spec, fresh(spec), List.of(new Step(0, 0, 0.1, batch))).weights();

        assertThat(weights.get("0.running_mean").toFloats()).containsExactly(new float[] {0.2f, 1.2f}, within(1e-6f));
        assertThat(weights.get("0.running_var").toFloats()).containsExactly(new float[] {1.1f, 1.7f}, within(1e-6f));
        assertThat(weights.get("0.num_batches_tracked")).isEqualTo(Tensor.ofLongs(List.of(), 1));
    }

    @Test
    void dropoutZeroesItsShareAndScalesUpTheRest() {
        int width = 10_000;
        ModelSpec spec = spec(List.of(width), 2, PLAIN_SGD, Map.of("dropout", 0.2), linearWithoutBias(2));
        float[] ones = new float[width];
        Arrays.fill(ones, 1);
        Batch batch = new Batch(Tensor.ofFloats(List.of(1, width), ones), Tensor.ofLongs(List.of(1), 0));
        Tensors zeros = new Tensors(Map.of("1.weight", Tensor.ofFloats(List.of(2, width), new float[2 * width])));

        // From zero weights, a step at rate 2 copies the row that passed dropout into the label's weights.
        float[] weights = runAlone(spec, Checkpoint.fresh(zeros), List.of(new Step(0, 5, 2, batch)))
                .weights()
                .get("1.weight")
                .toFloats();

        double[] kept = IntStream.range(0, width)
                .mapToDouble(i -> weights[i])
                .filter(value -> value != 0)
                .toArray();
        assertThat(kept.length).isBetween(7850, 8150);
        assertThat(kept).containsOnly(new double[] {1.25}, within(1e-6));
    }

    @Test
    void evaluationCountsTheRightRowsAndSumsTheirLosses() {
        Tensors weights = new Tensors(Map.of("0.weight", Tensor.ofFloats(List.of(2, 1), 0, 1)));
        Batch batch = new Batch(Tensor.ofFloats(List.of(3, 1), 0, 1, 1000), Tensor.ofLongs(List.of(3), 0, 1, 0));
        try (Model model = open(spec(List.of(1), 2, PLAIN_SGD, linearWithoutBias(2)))) {
            Evaluation score = model.evaluate(weights, List.of(batch, batch).iterator());

            assertThat(score.rows()).isEqualTo(6);
            assertThat(score.correct()).isEqualTo(4);
            assertThat(score.lossSum()).isCloseTo(2 * (Math.log(2) + Math.log1p(1 / Math.E) + 1000), within(1e-9));
        }
    }

    @Test
    void aSmallNetworkLearnsWhichValueStandsOut() {
        List<Integer> row = List.of(6);
        List<Batch> heldOut = List.of(Examples.batch(row, 200, -1));
        Stream<Step> steps = IntStream.range(0, 100).mapToObj(i -> new Step(i, i, 0.02, Examples.batch(row, 16, i)));
        try (Model model = open(spec(row, 3, Examples.ADAMW, Map.of("linear", 16), "relu", Map.of("linear", 3)))) {
            Tensors before = model.initialWeights(1);
            Tensors after =
                    model.runSegment(Checkpoint.fresh(before), steps.iterator()).weights();

            assertThat(model.evaluate(before, heldOut.iterator()).accuracy()).isLessThan(0.7);
            assertThat(model.evaluate(after, heldOut.iterator()).accuracy()).isGreaterThan(0.97);
        }
    }

    private static Object linearWithoutBias(int units) {
        return Map.of("linear", Map.of("units", units, "bias", false));
    }

    @Test
    void aReluBeforeAPoolTrainsAlikeWhetherOrNotTheyAreNeighbours() {
        Object convolution = Map.of("conv2d", Map.of("filters", 4, "kernel", 3));
        Object pool = Map.of("maxPool", Map.of("kernel", 3, "stride", 2, "padding", 1));
        Object nothing = Map.of("dropout", 0);
        Object head = Map.of("linear", Examples.CLASSES);
        ModelSpec together = Examples.spec(
                Examples.IMAGE, Examples.CLASSES, Examples.SGD, convolution, "relu", pool, nothing, "flatten", head);
        ModelSpec apart = Examples.spec(
                Examples.IMAGE, Examples.CLASSES, Examples.SGD, convolution, "relu", nothing, pool, "flatten", head);
        Checkpoint start = Examples.fresh(together);

        Examples.assertClose(
                Examples.runAlone(together, start, Examples.steps(3)).weights(),
                Examples.runAlone(apart, start, Examples.steps(3)).weights());
    }
}
