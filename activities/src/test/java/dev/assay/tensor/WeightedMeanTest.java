package dev.assay.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WeightedMeanTest {
    @Test
    void sharesWeighTheValuesAndCountersAreRounded() {
        WeightedMean mean = new WeightedMean(weights(99, 99, 99));
        mean.add(weights(10, 0, -8), 1);
        mean.add(weights(11, 4, 2), 3);
        assertThat(mean.result()).isEqualTo(weights(11, 3, -0.5f));
    }

    @Test
    void equalWeightsAreTheirOwnMeanBitForBit() {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            Tensors weights =
                    weights(random.nextInt(), (float) random.nextGaussian(), Float.MAX_VALUE, Float.MIN_VALUE);
            WeightedMean mean = new WeightedMean(weights);
            random.ints(1 + random.nextInt(8), 1, 1_000_000).forEach(share -> mean.add(weights, share));
            assertThat(mean.result()).isEqualTo(weights);
        }
    }

    @Test
    void smallValueIsNotLostBesideLargeOnes() {
        WeightedMean mean = new WeightedMean(weights(0, 0));
        List.of(1e9f, 3f, -1e9f).forEach(value -> mean.add(weights(0, value), 1));
        assertThat(mean.result()).isEqualTo(weights(0, 1));
    }

    @Test
    void sharesMayAddUpToMoreThanAnInt() {
        WeightedMean mean = new WeightedMean(weights(0, 0));
        mean.add(weights(2, 1), Integer.MAX_VALUE);
        mean.add(weights(4, 3), Integer.MAX_VALUE);
        assertThat(mean.result()).isEqualTo(weights(3, 2));
    }

    private static Tensors weights(long count, float... values) {
        return new Tensors(Map.of(
                "count", Tensor.ofLongs(List.of(), count), "w", Tensor.ofFloats(List.of(1, values.length), values)));
    }
}
