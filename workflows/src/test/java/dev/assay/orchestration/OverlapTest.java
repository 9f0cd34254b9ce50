package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.SketchTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.FakeOwner;
import dev.assay.orchestration.simulation.HashTraining;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OverlapTest {
    private static final String JOB = "{'shards': 2, 'hosts': {'min': 3}, 'training': {'rounds': 4}%s}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void nextRoundStartsWhileTheLastIsVerifiedButNoDrawIsMadeForIt() {
        FakeHost slow = sim.host("a").holdsBack(SketchTask.class, task -> true);
        FakeHost other = sim.host("b");
        sim.hosts("c");
        SimulatedJob job = sim.start(JOB.formatted(""));

        sim.runFor(Duration.ofSeconds(10));

        assertThat(job.status().round()).isZero();
        assertThat(other.received(TrainTask.class))
                .map(task -> task.id().round())
                .containsExactly(1, 2);
        assertThat(other.received(TrainTask.class))
                .as("it keeps round 1's checkpoints")
                .allMatch(task -> task.oldestOpenRound() == 1);
        assertThat(other.received(SketchTask.class))
                .map(task -> task.id().round())
                .containsExactly(1);
        slow.holdsBack(SketchTask.class, task -> false);
        assertThat(job.cleanResult().verification().coverage().unverified()).isZero();
        assertThat(other.received(TrainTask.class))
                .as("nothing twice, and nothing after the last round")
                .hasSize(4);
    }

    @Test
    void withoutOverlapARoundWaitsForTheLastOnesVerdicts() {
        sim.host("a").holdsBack(SketchTask.class, task -> true);
        FakeHost other = sim.host("b");
        sim.hosts("c");
        sim.start(JOB.formatted(", 'verify': {'overlap': false}"));

        sim.runFor(Duration.ofSeconds(10));

        assertThat(other.received(TrainTask.class)).hasSize(1);
    }

    @Test
    void roundThatStartedFromAFalseResultIsUndone() {
        long until = sim.now() + 5_000;
        sim.host("a").cheats().holdsBack(SketchTask.class, task -> sim.now() < until);
        FakeHost honest = sim.host("b");
        sim.hosts("c");

        JobStatus result = sim.runClean(JOB.formatted(""), "a");

        assertThat(honest.received(TrainTask.class))
                .filteredOn(task -> task.id().round() == 2 && task.id().shard() == 1)
                .hasSize(2);
        assertThat(result.rollbacks()).as("no finished round was false").isZero();
        assertThat(sim.store.all(HashTraining.Update.class))
                .as("nothing of it stays")
                .isEmpty();
    }

    @Test
    void roundThatIsUndoneNeverMakesAJobWaitForMoreThanItsEstimate() {
        long until = sim.now() + 5_000;
        sim.host("a").cheats().holdsBack(SketchTask.class, task -> sim.now() < until);
        FakeHost honest = sim.host("b");
        sim.hosts("c");
        SimulatedJob job = sim.start(
                "{'shards': 3, 'hosts': {'min': 3}, 'training': {'rounds': 2}, 'pay': {'creditsPerTflop': 1e9}}");

        job.deposit(job.await(JobState.AWAITING_FUNDS).ledger().missing());

        job.cleanResult("a");
        assertThat(honest.received(TrainTask.class))
                .filteredOn(task -> task.id().round() == 2 && task.id().shard() == 1)
                .hasSize(2);
    }

    @Test
    void falseResultOfARoundThatIsUndoneConvictsAndEarnsNothing() {
        long until = sim.now() + 5_000;
        sim.host("a").cheats().holdsBack(SketchTask.class, task -> sim.now() < until);
        FakeHost accomplice = sim.host("b");
        accomplice.fakes((work, segment) ->
                work.round() == 2 && accomplice.received(TrainTask.class).size() == 2);
        sim.hosts("c");
        SimulatedJob job = sim.start(JOB.formatted(", 'pay': {'creditsPerTflop': 1e9}"));
        job.deposit(1_000_000);

        assertThat(job.cleanResult("a", "b").ledger().paid()).containsOnlyKeys(new HostName("c"));
    }

    @Test
    void stopSeesTheRoundThroughThatHasBegunAndPaysForIt() {
        FakeHost slow = sim.host("a").holdsBack(SketchTask.class, task -> true);
        sim.hosts("b", "c");
        SimulatedJob job = sim.start(JOB.formatted(", 'pay': {'creditsPerTflop': 1e9}"));
        job.deposit(1_000_000);
        sim.runUntil(() -> slow.received(TrainTask.class).size() == 2);

        job.stop();
        slow.holdsBack(SketchTask.class, task -> false);

        JobStatus result = job.cleanResult(JobState.STOPPED);
        assertThat(result.round()).isEqualTo(2);
        assertThat(result.outcome().credits()).isGreaterThan(2L * FakeOwner.ROWS);
    }

    @Test
    void noRoundStartsAfterOneThatReachesTheTarget() {
        FakeHost host = sim.host("a");
        sim.hosts("b", "c");

        JobStatus result =
                sim.runClean("{'shards': 2, 'hosts': {'min': 3}, 'training': {'rounds': 9, 'targetAccuracy': 0.6}}");

        assertThat(result.round()).isEqualTo(2);
        assertThat(host.received(TrainTask.class)).hasSize(2);
    }
}
