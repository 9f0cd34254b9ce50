package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.Examples;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreensTest {
    @Test
    void segmentOverFiveTimesTheMedianStandsOut() {
        assertThat(segments(1, 2, 10)).isEmpty();
        assertThat(segments(1, 2, 10.1)).contains("one segment is outsized");
    }

    @Test
    void outsizedSegmentCannotBeItsOwnYardstick() {
        assertThat(segments(6, 1)).isPresent();
    }

    @Test
    void outsizedWarmUpIsNamedAndOnlyALaterSegmentOrdersAFullReplay() {
        double[] norms = {0, 9, 6, 1, 1, 1, 1, 1, 1};
        assertThat(Screens.warmUp(Examples.commitment(Examples.boundaries(norms)), 8))
                .containsExactly(0, 1);
        assertThat(segments(9, 6, 1, 1, 1, 1, 1, 1)).isEmpty();
        assertThat(segments(9, 1, 6, 1, 1, 1, 1, 1)).isPresent();
    }

    @Test
    void singleSegmentAndStandingStillDoNotStandOut() {
        assertThat(segments(100)).isEmpty();
        assertThat(segments(0, 0, 0)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "3, 0.5, 1,",
        "9, 0.5, 1,",
        "1, 0.5, 1,",
        "3, -0.8, 1,",
        "3, 0.5, 2.25,",
        "9.1, 0.5, 1, its norm is unlike the others'",
        "0.9, 0.5, 1, its norm is unlike the others'",
        "3, -0.81, 1, it points against the others",
        "3, 0.5, 2.26, it does much worse on held-out rows",
        "3, 0.5, NaN, it does much worse on held-out rows"
    })
    void updateIsHeldAgainstTheOthersAndTheStartLoss(double norm, double cosine, double loss, String finding) {
        List<UpdateStatistics> round = List.of(usual(2), new UpdateStatistics(norm, cosine, loss), usual(3), usual(4));
        assertThat(Screens.update(1, round, 1)).isEqualTo(Optional.ofNullable(finding));
    }

    @Test
    void oneHugeUpdateDoesNotMakeTheOthersStandOut() {
        List<UpdateStatistics> round = List.of(usual(1), usual(1_000), usual(1));
        assertThat(IntStream.range(0, 3)
                        .filter(shard -> Screens.update(shard, round, 1).isPresent()))
                .containsExactly(1);
    }

    @Test
    void loneUpdateIsScreenedOnlyByItsLoss() {
        assertThat(Screens.update(0, List.of(new UpdateStatistics(1_000, 0, 1)), 1))
                .isEmpty();
        assertThat(Screens.update(0, List.of(new UpdateStatistics(1_000, 0, 3)), 1))
                .isPresent();
    }

    private static UpdateStatistics usual(double norm) {
        return new UpdateStatistics(norm, 0.5, 1);
    }

    private static Optional<String> segments(double... norms) {
        double[] fromTheStart = new double[norms.length + 1];
        System.arraycopy(norms, 0, fromTheStart, 1, norms.length);
        return Screens.segments(Examples.commitment(Examples.boundaries(fromTheStart)), fromTheStart.length - 1);
    }
}
