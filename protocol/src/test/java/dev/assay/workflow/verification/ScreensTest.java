package dev.assay.workflow.verification;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScreensTest {
    @ParameterizedTest
    @CsvSource({
        "3, 0.5, 1,",
        "9, 0.5, 1,",
        "1, 0.5, 1,",
        "3, -0.8, 1,",
        "3, 0.5, 2.25,",
        "9.1, 0.5, 1, UNUSUAL_NORM",
        "0.9, 0.5, 1, UNUSUAL_NORM",
        "3, -0.81, 1, OPPOSED",
        "3, 0.5, 2.26, WORSE_LOSS",
        "3, 0.5, NaN, WORSE_LOSS"
    })
    void updateIsHeldAgainstTheOthersAndTheStartLoss(double norm, double cosine, double loss, Suspicion finding) {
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
}
