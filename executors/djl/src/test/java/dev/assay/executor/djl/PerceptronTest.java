package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the passes that are written by hand to autograd's. A last layer that drops nothing calls for autograd. */
class PerceptronTest {
    private static final List<Object> LAYERS = List.of(
            "flatten",
            Map.of("linear", 19),
            "relu",
            Map.of("linear", Map.of("units", 11, "bias", false)),
            Map.of("linear", 7),
            "relu");

    private final List<Step> steps = Examples.steps(5);

    static Stream<Optimizer> optimizers() {
        return Stream.of(
                Examples.PLAIN_SGD,
                Examples.SGD,
                Examples.ADAM,
                new Optimizer(Optimizer.Type.SGD, 0, 0.1, 0.9, 0.999, 1e-8),
                new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0.05),
                new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0, 3));
    }

    @ParameterizedTest
    @MethodSource("optimizers")
    void classifiesAsAutogradDoes(Optimizer optimizer) {
        assertAgrees(Examples.CLASSES, optimizer, steps);
    }

    @Test
    void regressesAsAutogradDoes() {
        ModelSpec spec = spec(0, Examples.SGD);
        Random random = new Random(1);

        assertAgrees(
                0,
                Examples.SGD,
                IntStream.range(0, 4)
                        .mapToObj(index -> new Step(index, 0, 0.02, spec.madeUpBatch(1 + 4 * index, random)))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("optimizers")
    void everyBoundaryRestoresInANewModelWhateverBatchesCameBefore(Optimizer optimizer) {
        ModelSpec spec = spec(Examples.CLASSES, optimizer);
        Checkpoint start = Examples.fresh(spec);
        Checkpoint end = Examples.runAlone(spec, start, steps);

        for (int i = 1; i < steps.size(); i++) {
            Checkpoint boundary = Examples.runAlone(spec, start, steps.subList(0, i));
            assertThat(Examples.runAlone(spec, boundary, steps.subList(i, steps.size())))
                    .isEqualTo(end);
        }
    }

    @Test
    void theRectifierZeroesNegativesAndPassesEitherNaN() {
        float negativeNaN = Float.intBitsToFloat(0xffc00000);
        float[] inputs = {
            -1, -0f, 0, Float.MIN_VALUE, 2, Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, Float.NaN, negativeNaN
        };
        ByteBuffer bytes = Tensor.ofFloats(List.of(9), inputs).data();
        ByteBuffer gradients =
                Tensor.ofFloats(List.of(9), -1, -2, -3, -4, -5, -6, -7, -8, -9).data();
        Rectifier rectifier = new Rectifier(9);

        rectifier.forward(bytes.asIntBuffer(), 9);
        rectifier.backward(gradients.asIntBuffer(), 9);

        assertThat(new Tensor(DataType.F32, List.of(9), bytes))
                .isEqualTo(Tensor.ofFloats(
                        List.of(9), 0, 0, 0, Float.MIN_VALUE, 2, 0, Float.POSITIVE_INFINITY, Float.NaN, negativeNaN));
        assertThat(new Tensor(DataType.F32, List.of(9), gradients).toFloats())
                .containsExactly(0, 0, 0, -4, -5, 0, -7, -8, -9);
    }

    private static void assertAgrees(int classes, Optimizer optimizer, List<Step> steps) {
        ModelSpec spec = spec(classes, optimizer);
        Checkpoint start = Examples.fresh(spec);

        Checkpoint byHand = Examples.runAlone(spec, start, steps);

        Checkpoint expected = Examples.runAlone(spec(classes, optimizer, Map.of("dropout", 0)), start, steps);
        Examples.assertClose(byHand.weights(), expected.weights());
        Examples.assertClose(byHand.optimizer(), expected.optimizer());
    }

    private static ModelSpec spec(int classes, Optimizer optimizer, Object... more) {
        List<Object> layers = new ArrayList<>(LAYERS);
        layers.add(Map.of("linear", Math.max(1, classes)));
        layers.addAll(List.of(more));
        return Examples.spec(Examples.IMAGE, classes, optimizer, layers.toArray());
    }
}
