package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InitialWeightsTest {
    private final Architecture architecture = Architecture.of(Examples.spec(
            List.of(4, 5, 5),
            2,
            Examples.SGD,
            Map.of("conv2d", Map.of("filters", 400, "kernel", 5)),
            "batchNorm",
            "flatten",
            "layerNorm",
            Map.of("linear", Map.of("units", 2, "bias", false))));
    private final Tensors weights = architecture.initialWeights(42);

    @Test
    void namesAndShapesAreThoseOfASequentialModule() {
        assertThat(weights.byName().entrySet())
                .map(Object::toString)
                .containsExactly(
                        "0.bias=F32[400]",
                        "0.weight=F32[400, 4, 5, 5]",
                        "1.bias=F32[400]",
                        "1.num_batches_tracked=I64[]",
                        "1.running_mean=F32[400]",
                        "1.running_var=F32[400]",
                        "1.weight=F32[400]",
                        "3.bias=F32[400]",
                        "3.weight=F32[400]",
                        "4.weight=F32[2, 400]");
    }

    @Test
    void weightsAndBiasesSpreadToOneOverTheRootOfTheFanIn() {
        assertSpreadsTo(weights.get("0.weight"), 0.1);
        assertSpreadsTo(weights.get("0.bias"), 0.1);
        assertSpreadsTo(weights.get("4.weight"), 0.05);
    }

    @Test
    void normsStartAsTheIdentity() {
        assertThat(List.of("1.weight", "1.running_var", "3.weight"))
                .allSatisfy(name -> assertThat(weights.get(name).toFloats()).containsOnly(1));
        assertThat(List.of("1.bias", "1.running_mean", "3.bias"))
                .allSatisfy(name -> assertThat(weights.get(name).toFloats()).containsOnly(0));
        assertThat(weights.get("1.num_batches_tracked").toLongs()).containsExactly(0);
    }

    @Test
    void theSeedAloneDecidesTheValues() {
        assertThat(architecture.initialWeights(42)).isEqualTo(weights);
        assertThat(architecture.initialWeights(43)).isNotEqualTo(weights);
        // Every Java platform draws 0.7275637 first from this seed.
        assertThat(weights.get("0.weight").toFloats()[0]).isEqualTo((float) (0.1 * (2.0 * 0.7275637f - 1)));
    }

    private static void assertSpreadsTo(Tensor tensor, double bound) {
        float[] values = tensor.toFloats();
        DoubleSummaryStatistics statistics =
                IntStream.range(0, values.length).mapToDouble(i -> values[i]).summaryStatistics();
        assertThat(statistics.getMax()).isBetween(0.95 * bound, bound + 1e-8);
        assertThat(statistics.getMin()).isBetween(-bound - 1e-8, -0.95 * bound);
        assertThat(statistics.getAverage()).isCloseTo(0, within(0.1 * bound));
    }
}
