package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateScheduleTest {
    @Test
    void constantRateIsLeftExactlyAsItIs() {
        assertThat(shares(RateSchedule.CONSTANT, 3, 2)).containsOnly(1);
    }

    @Test
    void warmUpRunsOnAcrossRounds() {
        assertThat(shares(new RateSchedule(RateSchedule.Type.CONSTANT, 4, 1, 1), 2, 3))
                .containsExactly(0.25, 0.5, 0.75, 1, 1, 1);
    }

    @Test
    void linearDecayStartsAfterTheWarmUp() {
        assertThat(shares(new RateSchedule(RateSchedule.Type.LINEAR, 2, 2, 0.5), 2, 3))
                .containsExactly(0.5, 1, 1, 0.875, 0.75, 0.625);
    }

    @Test
    void cosineFallsThroughItsMidpoint() {
        assertThat(shares(new RateSchedule(RateSchedule.Type.COSINE, 0, 2, 0.2), 2, 3))
                .containsExactly(new double[] {1, 0.94641016, 0.8, 0.6, 0.4, 0.25358984}, within(1e-8));
    }

    @Test
    void stepDropsBetweenRounds() {
        assertThat(shares(new RateSchedule(RateSchedule.Type.STEP, 2, 2, 0.5), 5, 2))
                .containsExactly(0.5, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.25, 0.25);
    }

    @Test
    void longestJobDoesNotOverflow() {
        assertThat(new RateSchedule(RateSchedule.Type.LINEAR, 0, 5_000, 0).share(2_501, 0, 100_000_000))
                .isEqualTo(0.5);
    }

    private static double[] shares(RateSchedule schedule, int rounds, int steps) {
        return IntStream.range(0, rounds * steps)
                .mapToDouble(taken -> schedule.share(taken / steps + 1, taken % steps, steps))
                .toArray();
    }
}
