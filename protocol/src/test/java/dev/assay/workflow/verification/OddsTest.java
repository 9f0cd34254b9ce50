package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.workflow.spec.Verify;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OddsTest {
    @Test
    void twoOfTwentyCatchesAllThreeQuartersAndATenth() {
        // Of the 190 pairs, 45 lie in the true half: 145 / 190.
        assertThat(Odds.of(new Verify(Verify.Mode.SAMPLE, 20, 2, 1, 1), 20)).isEqualTo(new Odds(1, 0.763157895, 0.1));
    }

    @Test
    void oddsEqualACountOfAllPossibleDraws() {
        for (int segments = 1; segments <= 10; segments++) {
            for (int checks = 1; checks <= 12; checks++) {
                Odds odds = Odds.of(new Verify(Verify.Mode.SAMPLE, 20, checks, 1, 1), segments);
                int drawn = Math.min(checks, segments);
                assertThat(odds.whollyFake()).isEqualTo(1);
                assertThat(odds.halfFake())
                        .isCloseTo(counted(segments, drawn, Math.max(1, segments / 2)), within(1e-9));
                assertThat(odds.oneSegment()).isCloseTo(counted(segments, drawn, 1), within(1e-9));
            }
        }
    }

    @Test
    void fullModeCatchesAllAndModeNoneNothing() {
        assertThat(Odds.of(new Verify(Verify.Mode.FULL, 20, 2, 1, 1), 20)).isEqualTo(new Odds(1, 1, 1));
        assertThat(Odds.of(new Verify(Verify.Mode.NONE, 20, 2, 1, 1), 20)).isEqualTo(new Odds(0, 0, 0));
    }

    @Test
    void rateScalesEveryFigure() {
        assertThat(Odds.of(new Verify(Verify.Mode.SAMPLE, 4, 1, 0.5, 1), 4)).isEqualTo(new Odds(0.5, 0.25, 0.125));
    }

    @Test
    void worstIsTakenFigureByFigure() {
        assertThat(new Odds(1, 0.5, 0.2).worst(new Odds(0.9, 0.6, 0.1))).isEqualTo(new Odds(0.9, 0.5, 0.1));
    }

    /** Each set of segments is a bit mask, and the lowest segments are the false ones. */
    private static double counted(int segments, int drawn, int falseSegments) {
        return IntStream.range(0, 1 << segments)
                .filter(draw -> Integer.bitCount(draw) == drawn)
                .map(draw -> Integer.numberOfTrailingZeros(draw) < falseSegments ? 1 : 0)
                .average()
                .orElseThrow();
    }
}
