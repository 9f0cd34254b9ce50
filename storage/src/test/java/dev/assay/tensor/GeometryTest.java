package dev.assay.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GeometryTest {
    @Test
    void distanceSpansAllFloatTensorsAndSkipsCounters() {
        Tensors from = new Tensors(Map.of("a", floats(1), "b", floats(1, 1), "count", Tensor.ofLongs(List.of(), 0)));
        Tensors to =
                new Tensors(Map.of("a", floats(3), "b", floats(-2, 7), "count", Tensor.ofLongs(List.of(), 1L << 62)));
        assertThat(Geometry.distance(from, to)).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1023, 1024, 1025, 5000})
    void dotIsExactOnWholeNumbersOfAnyLength(int length) {
        Random random = new Random(length);
        float[] origin = new float[length];
        float[] first = new float[length];
        float[] second = new float[length];
        long expected = 0;
        for (int i = 0; i < length; i++) {
            long firstStep = random.nextInt(-10_000, 10_000);
            long secondStep = random.nextInt(-10_000, 10_000);
            origin[i] = random.nextInt(100);
            first[i] = origin[i] + (float) firstStep;
            second[i] = origin[i] + (float) secondStep;
            expected += firstStep * secondStep;
        }
        assertThat(Geometry.dot(weights(origin), weights(first), weights(second)))
                .isEqualTo((double) expected);
    }

    /** Norms are compared bit for bit, so the way that they are rounded is part of the protocol. */
    @Test
    void sumsRunInBlocksOf1024() {
        // Beside 2^54 a 1 is rounded away, so only the four that share the second block count.
        float[] values = new float[1028];
        Arrays.fill(values, 1);
        values[0] = 0x1p27f;
        assertThat(Geometry.dot(weights(new float[1028]), weights(values), weights(values)))
                .isEqualTo(0x1p54 + 4);
    }

    @Test
    void largestFloatsHaveAFiniteDistance() {
        assertThat(Geometry.distance(weights(-Float.MAX_VALUE), weights(Float.MAX_VALUE)))
                .isEqualTo(2.0 * Float.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY})
    void oneValueThatIsNotFiniteShowsInTheDistance(float value) {
        assertThat(Geometry.distance(weights(0, 0), weights(1, value))).isNotFinite();
        assertThat(Geometry.distance(weights(0, value), weights(1, value))).isNotFinite();
    }

    private static Tensors weights(float... values) {
        return new Tensors(Map.of("w", floats(values)));
    }

    private static Tensor floats(float... values) {
        return Tensor.ofFloats(List.of(values.length), values);
    }
}
