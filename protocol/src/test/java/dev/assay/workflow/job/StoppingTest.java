package dev.assay.workflow.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.RoundStatus;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoppingTest {
    @Test
    void jobStopsOncePatienceRunsOutAndNoSooner() {
        JobSpec.Training training = training("{'earlyStopping': {'patience': 2}}");

        assertThat(Stopping.finish(training, rounds())).isEmpty();
        assertThat(Stopping.finish(training, rounds(3, 4, 2, 2))).isEmpty();
        assertThat(Stopping.finish(training, rounds(3, 4, 2, 2, 2.5))).contains(Finish.EARLY_STOPPING);
    }

    @Test
    void smallGainsCountOnlyOnceTheyAddUp() {
        JobSpec.Training training = training("{'earlyStopping': {'patience': 2, 'minChange': 0.5}}");

        assertThat(Stopping.finish(training, rounds(3, 2.7, 2.4))).isEmpty();
        assertThat(Stopping.finish(training, rounds(3, 2.8, 2.6))).contains(Finish.EARLY_STOPPING);
        assertThat(Stopping.keptRound(training, rounds(3, 2.8, 2.6))).isEqualTo(3);
    }

    @Test
    void firstOfTheLowestLossesIsKeptOnlyWhenAsked() {
        assertThat(Stopping.keptRound(training("{'keep': 'best'}"), rounds(3, 1, 1, 2)))
                .isEqualTo(2);
        assertThat(Stopping.keptRound(training("{}"), rounds(3, 1, 1, 2))).isEqualTo(4);
        assertThat(Stopping.finish(training("{'keep': 'best'}"), rounds(1, 2, 3, 4, 5, 6)))
                .isEmpty();
        assertThat(Stopping.finish(training("{'rounds': 2}"), rounds(1, 2))).contains(Finish.ROUNDS);
    }

    @Test
    void roundThatReachesTheTargetIsKeptWhateverItsLoss() {
        JobSpec.Training training = training("{'keep': 'best', 'targetAccuracy': 0.3}");

        assertThat(Stopping.finish(training, rounds(1, 2))).isEmpty();
        assertThat(Stopping.finish(training, rounds(1, 2, 3))).contains(Finish.TARGET_ACCURACY);
        assertThat(Stopping.keptRound(training, rounds(1, 2, 3))).isEqualTo(3);
    }

    @Test
    void startingWeightsAreKeptOnlyIfEveryRoundIsWorse() {
        JobSpec.Training best = training("{'keep': 'best'}");
        ModelScore start = new ModelScore(0.706, 0.5, null, null);

        assertThat(Stopping.keptRound(best, rounds(0.9, 0.778), start)).isZero();
        assertThat(Stopping.keptRound(best, rounds(0.9, 0.706), start)).isEqualTo(2);
        assertThat(Stopping.keptRound(best, rounds(0.9, 0.706), start, true)).isZero();
        assertThat(Stopping.keptRound(training("{}"), rounds(0.9, 0.778), start))
                .isEqualTo(2);
    }

    @Test
    void monitorDecidesBothInItsOwnDirection() {
        JobSpec.Training training = training("{'monitor': 'accuracy', 'earlyStopping': {'patience': 1}}");

        assertThat(Stopping.finish(training, rounds(1, 2, 3))).isEmpty();
        assertThat(Stopping.keptRound(training, rounds(1, 2, 3))).isEqualTo(3);
        assertThat(Stream.of(
                        "rmse",
                        "val_mae",
                        "wordError",
                        "auc",
                        "{'name': 'gap', 'goal': 'min'}",
                        "glimpse",
                        "valRmse",
                        "relativeMAE"))
                .map(name -> training("{'monitor': " + (name.startsWith("{") ? name : "'" + name + "'") + "}")
                        .monitored()
                        .lowest())
                .containsExactly(true, true, true, false, true, false, true, true);
    }

    /** Each round gains ten points of accuracy. */
    private static List<RoundStatus> rounds(double... losses) {
        return IntStream.rangeClosed(1, losses.length)
                .mapToObj(round -> new RoundStatus(
                        round,
                        Sha256.of(new byte[0]),
                        round / 10.0,
                        losses[round - 1],
                        1,
                        0,
                        0,
                        0,
                        null,
                        Coverage.FULL,
                        null,
                        null))
                .toList();
    }

    private static JobSpec.Training training(String section) {
        String job = "{'data': {'path': 'rows.csv'}, 'model': {}, 'training': " + section + "}";
        return JobParser.parse(Json.parse(job.replace('\'', '"').getBytes(UTF_8), JsonNode.class))
                .training();
    }
}
