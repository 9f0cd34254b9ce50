package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.text.StatusText;
import dev.assay.client.home.Home;
import dev.assay.client.job.Continuing;
import dev.assay.client.packing.Cleanup;
import dev.assay.client.packing.SetOption;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContinuingTest extends ProtocolTest {
    private static final String JOB = """
            {'shards': 2, 'aggregate': {'type': 'nesterov'}, 'codec': 'int8',
             'training': {'rounds': %d, 'stepsPerRound': 5, 'schedule': {'type': 'step', 'everyRounds': 3, 'warmupSteps': 7},
                          'optimizer': {'type': 'adam', 'momentum': null, 'keepState': true}}}""";

    @Test
    void twoRoundsContinuedByOneAndOneHaveTheBitsOfFourEvenIfGarbageIsCollectedMeanwhile() throws Exception {
        cluster.honest("a");
        JobStatus whole = cluster.run(JOB.formatted(4));
        JobStatus half = cluster.run(JOB.formatted(2));

        JobEntry waiting = goOn(half, 1, "hosts.min=2");
        cluster.awaitStatus(waiting, status -> status.state() == JobState.AWAITING_HOSTS);
        assertThat(Cleanup.run(new Home(cluster.folder), cluster.client, cluster.vault, false)
                        .blobs())
                .isPositive();
        cluster.drill("0", Drill.LAZY);
        JobStatus last = cluster.cleanResult(goOn(cluster.cleanResult(waiting, "0"), 1, "hosts.min=1"));

        assertThat(last.weightsSha256()).isEqualTo(whole.weightsSha256());
        assertThat(last.rounds().get(0).rows()).isEqualTo(whole.rounds().get(3).rows());
        assertThat(JobSettings.flat(last.settings())).containsEntry("continues.afterRound", "3");
        assertThatThrownBy(() -> goOn(whole, 1)).hasMessageContaining("'assay gc'");
        assertThatThrownBy(() -> goOn(last, null)).hasMessageContaining("--rounds N");
        assertThatThrownBy(() -> goOn(last, 1, "training.batchSize=8"))
                .hasMessageContaining("training.batchSize: cannot change");
    }

    @Test
    void failedJobGoesOnFromItsLastRoundOnItsOwnSchedule() throws Exception {
        String job = "{'shards': 1, 'training': {'rounds': 3, 'stepsPerRound': 5, 'schedule': 'cosine'}}";
        Gate second = new Gate(task -> task.work().round() == 2);
        cluster.host("a", null, second);
        JobEntry started = cluster.start(job);
        cluster.awaitStatus(started, status -> status.round() == 1);
        Operation.TERMINATE.on(cluster.client, started.job().id());
        second.open();
        cluster.honest("b");
        JobStatus failed = cluster.result(started);

        JobStatus rescued = cluster.cleanResult(goOn(failed, null));

        assertThat(failed.state()).isEqualTo(JobState.FAILED);
        assertThat(rescued.round()).isEqualTo(2);
        assertThat(rescued.weightsSha256()).isEqualTo(cluster.run(job).weightsSha256());
    }

    @Test
    void bestModelStaysUntilARoundBeatsItAndTheStartingWeightsCount() throws Exception {
        cluster.honest("a");
        String job = "{'shards': 1, 'training': {'rounds': 2, 'stepsPerRound': 10, 'keep': 'best'}}";
        JobStatus good = cluster.run(job);

        JobStatus spoiled = cluster.cleanResult(goOn(good, 1, "training.optimizer.learningRate=30"));
        JobStatus still = cluster.cleanResult(goOn(spoiled, 1, "training.optimizer.learningRate=1e-9"));

        assertThat(List.of(spoiled, still)).allSatisfy(result -> {
            assertThat(result.modelRound()).isZero();
            assertThat(result.weightsSha256()).isEqualTo(good.weightsSha256());
            assertThat(result.loss())
                    .isCloseTo(good.loss(), within(1e-9))
                    .isLessThan(result.rounds().get(0).loss());
            assertThat(Events.of(result).all(Event.StartKept.class)).hasSize(1);
        });
        assertThat(still.givenWeightsSha256()).isEqualTo(spoiled.rounds().get(0).weightsSha256());
        assertThat(StatusText.summary(still)).anyMatch(line -> line.contains("the starting weights"));
    }

    @Test
    void cancelledJobKeepsItsBestRoundAndARateThatIsSetKeepsTheMomentum() throws Exception {
        Gate third = new Gate(task -> task.work().round() == 3);
        cluster.host("a", null, third);
        // It looks for the lowest figure, so that its first round is the best.
        JobEntry started = cluster.start("""
                {'shards': 1, 'training': {'rounds': 3, 'stepsPerRound': 5, 'keep': 'best', 'optimizer': null,
                                           'monitor': {'name': 'auc', 'goal': 'min'}}}""");
        cluster.awaitStatus(started, status -> status.round() == 2);
        cluster.handle(cluster.workflow(started).status()).cancel();
        JobStatus cancelled = cluster.result(started);

        JsonNode input = new Continuing(cluster.handle(cancelled))
                .input(null, SetOption.each(List.of("training.optimizer.learningRate=0.02")));

        assertThat(JobParser.parse(input).training().optimizer().momentum()).isEqualTo(0.9);
        assertThat(JobParser.parse(input).continues().best().sha256())
                .isEqualTo(cancelled.rounds().get(0).weightsSha256());
    }

    private JobEntry goOn(JobStatus ended, Integer rounds, String... set) {
        return cluster.start(new Continuing(cluster.handle(ended)).input(rounds, SetOption.each(List.of(set))));
    }
}
