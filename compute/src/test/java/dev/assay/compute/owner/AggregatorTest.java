package dev.assay.compute.owner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AggregatorTest {
    @Test
    void cosineEqualsThatWithTheOthersSummedDirectly() {
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            int[] rows = random.ints(2 + random.nextInt(5), 1, 1_000).toArray();
            double allRows = Arrays.stream(rows).sum();
            double[] own = random.doubles(6, -1, 1).toArray();
            double[] others = new double[6];
            for (int shard = 1; shard < rows.length; shard++) {
                for (int i = 0; i < others.length; i++) {
                    others[i] += rows[shard] * random.nextGaussian();
                }
            }
            double[] merged = IntStream.range(0, 6)
                    .mapToDouble(i -> (rows[0] * own[i] + others[i]) / allRows)
                    .toArray();

            assertThat(Aggregator.cosineWithOthers(
                            dot(own, own), dot(own, merged), dot(merged, merged), rows[0] / allRows))
                    .isCloseTo(dot(own, others) / Math.sqrt(dot(own, own) * dot(others, others)), within(1e-8));
        }
    }

    @Test
    void flippedUpdateThatCancelsTheOthersPointsAgainstThem() {
        assertThat(Aggregator.cosineWithOthers(4, 0, 0, 0.5)).isEqualTo(-1);
    }

    @Test
    void cosineIsZeroWhereEitherSideDidNotMove() {
        assertThat(Aggregator.cosineWithOthers(0, 0, 1, 0.5)).isZero();
        assertThat(Aggregator.cosineWithOthers(4, 2, 1, 0.5)).isZero();
    }

    private static double dot(double[] first, double[] second) {
        return IntStream.range(0, first.length)
                .mapToDouble(i -> first[i] * second[i])
                .sum();
    }
}
