package dev.assay.workflow.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.host.Lease;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConductTest {
    private static final long NOW = 1_000_000;

    @Test
    void hostRestsTenTimesWhatItWasted() {
        Conduct conduct = Conduct.CLEAN.afterLoss(NOW, 3_000);
        assertThat(Conduct.CLEAN.isResting(NOW)).isFalse();
        assertThat(conduct.isResting(NOW + 29_999)).isTrue();
        assertThat(conduct.isResting(NOW + 30_000)).isFalse();
    }

    @Test
    void instantLossesRestTenSecondsAndThenTwiceAsLongEachTime() {
        assertThat(IntStream.rangeClosed(1, 5)
                        .mapToLong(losses -> inARow(losses).restsUntil() - NOW))
                .containsExactly(10_000L, 20_000L, 40_000L, 80_000L, 160_000L);
    }

    @Test
    void restStopsDoubling() {
        assertThat(new Conduct(1_000, 0, 0, 0, 0).afterLoss(NOW, 0).restsUntil())
                .isEqualTo(NOW + 640_000);
    }

    @Test
    void sixLossesInARowShutAHostOutForTenMinutes() {
        assertThat(inARow(5).isShutOut(NOW)).isFalse();
        assertThat(inARow(6).isShutOut(NOW + 599_999)).isTrue();
        assertThat(inARow(6).isShutOut(NOW + 600_000)).isFalse();
    }

    @Test
    void successEndsTheRowButNotTheRecordOrTheRest() {
        Conduct conduct = inARow(5).afterSuccess();
        assertThat(conduct).isEqualTo(new Conduct(5, 0, 0, NOW + 160_000, 0));
        assertThat(conduct.afterLoss(NOW, 0).isShutOut(NOW)).isFalse();
    }

    @Test
    void pauseGrowsButStaysShorterThanALease() {
        assertThat(IntStream.rangeClosed(0, 7)
                        .mapToLong(losses -> inARow(losses).pause().toSeconds()))
                .containsExactly(0L, 0L, 1L, 2L, 4L, 8L, 16L, 16L);
        assertThat(inARow(100).pause()).isPositive().isLessThan(Lease.IDLE_LIMIT);
    }

    @Test
    void deadlinesDoubleWithEachMissedOneUpToABoundAndNotWithOtherLosses() {
        assertThat(inARow(5).patience()).isEqualTo(1);
        assertThat(IntStream.of(0, 1, 2, 5, 6, 100)
                        .map(misses -> Stream.iterate(Conduct.CLEAN, Conduct::afterMissedDeadline)
                                .skip(misses)
                                .findFirst()
                                .orElseThrow()
                                .patience()))
                .containsExactly(1, 2, 4, 32, 32, 32);
    }

    private static Conduct inARow(int losses) {
        Conduct conduct = Conduct.CLEAN;
        for (int i = 0; i < losses; i++) {
            conduct = conduct.afterLoss(NOW, 0);
        }
        return conduct;
    }
}
