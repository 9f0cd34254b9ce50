package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.orchestration.activity.HostActivities.CallOff;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.FakeOwner;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StragglersTest {
    private static final String PAY = "'pay': {'creditsPerTflop': 1e12}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void lateShardIsStartedAgainWithTheSameBitsAndOnlyTheWinnerIsPaid() {
        FakeHost late = sim.host("a").holdsBack(TrainTask.class, task -> true);
        sim.hosts("b", "c");

        JobStatus result = funded("{'shards': 2, 'hosts': {'min': 3}, 'timeouts': {'late': '500ms'}, " + PAY + "}");

        Events events = Events.of(result);
        assertThat(events.all(Event.Reassigned.class))
                .extracting(moved -> moved.from().value(), Event.Reassigned::place, Event.Reassigned::late)
                .contains(tuple("a", new TaskPlace(1, 0, null), true));
        assertThat(events.all(Event.Overtaken.class))
                .extracting(overtaken -> overtaken.host().value(), Event.Overtaken::place)
                .contains(tuple("a", new TaskPlace(1, 0, null)));
        assertThat(events.losses()).doesNotContain(TaskLoss.Cause.DEADLINE);
        assertThat(result.reassignments()).isPositive();
        assertThat(result.reproducible()).isTrue();
        assertThat(result.verification().verified()).isTrue();
        assertThat(late.received(CallOff.class)).isNotEmpty();
        assertThat(result.outcome().credits())
                .isPositive()
                .isLessThanOrEqualTo(result.estimate().credits());
        assertThat(result.ledger().paid().getOrDefault(late.name, 0L))
                .as("at most its replays, which are less than one shard")
                .isLessThan(FakeOwner.ROWS / 2 * FakeOwner.FLOPS_PER_ROW);
    }

    @Test
    void slowHostGetsFewerShardsOnceItHasBeenTimed() {
        sim.hosts("a");
        FakeHost slow = sim.host("b").slowerBy(5);

        sim.runClean(
                "{'shards': 6, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'timeouts': {'late': '1s'}, 'training': {'rounds': 2}}");

        assertThat(slow.received(TrainTask.class))
                .filteredOn(task -> task.work().round() == 2)
                .hasSizeLessThan(2);
    }

    @Test
    void hostThatIsSlowOnlyWhileColdKeepsItsShard() {
        sim.hosts("a");
        // Two and a half seconds where the other host takes a tenth of one.
        FakeHost cold = sim.host("b")
                .slowerBy(25)
                .answers(TrainTask.class, (host, task) -> host.slowerBy(1).train(task));

        JobStatus result = sim.runClean(
                "{'shards': 2, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'timeouts': {'late': '1s'}, 'training': {'stepsPerRound': 10}}");

        assertThat(result.rounds().get(0).seconds()).isGreaterThan(2);
        assertThat(result.reassignments()).isZero();
        assertThat(cold.received(TrainTask.class))
                .map(task -> task.work().round())
                .containsExactly(1, 2, 3);
    }

    @Test
    void matchingReplicasAreAllPaidAndAreSampledAsAnyResult() {
        sim.hosts("a", "b");

        JobStatus result = funded("{'replicas': 2, 'hosts': {'min': 2}, " + PAY + "}");

        assertThat(result.verification().coverage()).isEqualTo(new Coverage(0, 9, 0));
        assertThat(result.outcome().verificationTflops())
                .isEqualTo(result.outcome().tflops());
        assertThat(result.reassignments()).isZero();
    }

    @Test
    void replicaExposesOneFalseSegmentThatNoDrawWouldHit() {
        sim.host("a").fakes((work, segment) -> segment == 5);
        sim.hosts("b");

        JobStatus result = sim.runClean("{'replicas': 2, 'hosts': {'min': 2}, 'verify': {'rate': 1e-12}}", "a");

        assertThat(result.convictions().get(0).round()).isOne();
    }

    @Test
    void replicaThatHangsIsNotWaitedFor() {
        sim.hosts("a");
        sim.host("b").holdsBack(TrainTask.class, task -> true);

        JobStatus result = sim.runClean("{'replicas': 2, 'hosts': {'min': 2}, 'timeouts': {'late': '300ms'}}");

        assertThat(Events.of(result).losses()).doesNotContain(TaskLoss.Cause.DEADLINE);
        assertThat(result.verification().verified()).isTrue();
    }

    @Test
    void quorumClosesRoundsWithoutTheSlowestAndSaysWhich() {
        for (String name : List.of("a", "b", "c")) {
            sim.host(name)
                    .holdsBack(
                            TrainTask.class,
                            task -> task.work().shard() == 1 && task.work().round() == 1);
        }

        JobStatus result = sim.runClean(
                "{'sync': {'quorum': 2}, 'hosts': {'min': 3}, 'timeouts': {'late': '500ms'}, 'verify': {'mode': 'none'}}");

        assertThat(result.rounds().get(0).included())
                .map(RoundStatus.Included::shard)
                .containsExactly(0, 2);
        assertThat(result.reproducible()).isFalse();
        assertThat(result.tradeOffs()).singleElement().asString().contains("another run may give other bits");
    }

    @Test
    void asyncMergesAStaleUpdateThatWasTrainedFromItsOwnStart() {
        sim.host("a").holdsBack(TrainTask.class, task -> task.work().round() == 3);
        sim.host("b").holdsBack(TrainTask.class, task -> true);
        SimulatedJob job = sim.start(
                "{'shards': 2, 'sync': {'async': {'buffer': 1}}, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'codec': 'int8'}");
        job.await(status -> status.round() == 2);

        sim.host("b").holdsBack(TrainTask.class, task -> false);

        assertThat(job.cleanResult().rounds())
                .flatMap(RoundStatus::included)
                .containsExactly(included(0, "a", 0), included(0, "a", 0), included(1, "b", 2));
    }

    @Test
    void asyncGivesUpWorkThatIsTooStale() {
        sim.hosts("a");
        FakeHost slow = sim.host("b").holdsBack(TrainTask.class, task -> true);

        JobStatus result = sim.runClean(
                "{'shards': 2, 'sync': {'async': {'buffer': 1, 'maxStaleness': 1}}, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'training': {'rounds': 4}}");

        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .allSatisfy(update -> assertThat(update.staleness()).isLessThanOrEqualTo(1));
        assertThat(slow.received(CallOff.class)).isNotEmpty();
    }

    @Test
    void cheatIsConvictedUnderAsyncAndTheModelHoldsNoneOfItsWork() {
        sim.host("a").cheats();
        sim.hosts("b", "c");

        sim.runClean("{'sync': {'async': {'buffer': 2}}, 'hosts': {'min': 3}, 'training': {'rounds': 6}}", "a");
    }

    @Test
    void quorumOnTooFewHostsLeavesNoShardOutForEver() {
        // Whichever shard the host gets second is held back until the round has closed.
        Map<Integer, Integer> firstShards = new HashMap<>();
        sim.host("a")
                .holdsBack(
                        TrainTask.class,
                        task -> firstShards.computeIfAbsent(
                                        task.work().round(),
                                        round -> task.work().shard())
                                != task.work().shard());

        JobStatus result =
                sim.runClean("{'sync': {'quorum': 1}, 'timeouts': {'late': '200ms'}, 'verify': {'mode': 'none'}}");

        assertThat(result.rounds())
                .flatMap(RoundStatus::included)
                .map(RoundStatus.Included::shard)
                .containsExactly(0, 1, 2);
    }

    @Test
    void cheatCannotSitOutItsDrawUntilAQuorumCloses() {
        sim.host("a").cheats().holdsBack(OpenTask.class, task -> true);
        sim.host("b").slowerBy(2);

        sim.runClean(
                "{'shards': 2, 'hosts': {'min': 2}, 'sync': {'quorum': 1}, 'training': {'rounds': 1}, 'timeouts': {'late': '200ms'}, 'verify': {'segments': 30, 'checks': 15}}",
                "a");
    }

    private JobStatus funded(String changes) {
        SimulatedJob job = sim.start(changes);
        job.deposit(1_000_000_000);
        return job.cleanResult();
    }

    private static RoundStatus.Included included(int shard, String host, int staleness) {
        return new RoundStatus.Included(shard, new HostName(host), staleness);
    }
}
