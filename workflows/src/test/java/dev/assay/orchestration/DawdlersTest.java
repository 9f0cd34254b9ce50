package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CallOff;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.SketchTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Suspicion;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DawdlersTest {
    private static final String JOB =
            "{'shards': 2, 'hosts': {'min': 3%s}, 'training': {'rounds': 12, 'stepsPerRound': 300}, 'timeouts': {'late': '1s'}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "cuda"})
    void hostThatSitsOnEveryOpeningAndReplayAddsLessThanHalf(String device) {
        Stream.of("a", "b", "c").forEach(name -> sim.host(name).computesOn(device, device));
        String job = JOB.formatted(", 'device': '" + device + "'");
        double undisturbed = sim.runClean(job).outcome().seconds();
        sim.host("a")
                .holdsBack(
                        Leased.class,
                        task -> task instanceof SketchTask || task instanceof OpenTask || task instanceof ReplayTask);

        JobStatus result = sim.runClean(job);

        // The simulation's clock, which no machine's load changes.
        assertThat(result.outcome().seconds()).isLessThan(1.5 * undisturbed);
        assertThat(Events.of(result).suspicionsOf("a")).contains(Suspicion.OPENED_LATE);
        assertThat(Events.of(result).losses()).isEmpty();
        assertThat(result.verification().coverage().unverified()).isZero();
    }

    @Test
    void lateVerifierIsOvertakenByTheRefereeAndIsNotPaid() {
        sim.hosts("a");
        FakeHost late = sim.host("b").holdsBack(ReplayTask.class, task -> true);
        SimulatedJob job = sim.start(
                "{'shards': 1, 'hosts': {'min': 2}, 'timeouts': {'late': '1s'}, 'pay': {'creditsPerTflop': 1e12}}");
        job.deposit(1_000_000_000);

        JobStatus result = job.cleanResult();

        assertThat(Events.of(result).all(Event.VerifierOvertaken.class))
                .map(Event.VerifierOvertaken::host)
                .containsExactly(late.name);
        assertThat(late.received(ReplayTask.class)).hasSize(1);
        assertThat(late.received(CallOff.class)).hasSize(1);
        assertThat(result.ledger().paid()).doesNotContainKey(late.name);
        assertThat(result.verification().coverage()).isEqualTo(new Coverage(0, 3, 0));
    }

    @Test
    void openingThatComesLateButFirstStillCounts() {
        long until = sim.now() + 13_000;
        sim.host("a").holdsBack(SketchTask.class, task -> sim.now() < until);
        FakeHost standIn = sim.host("b");

        JobStatus result = sim.runClean(
                "{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 1, 'stepsPerRound': 1000}, 'timeouts': {'late': '1s'}}");

        assertThat(Events.of(result).suspicionsOf("a")).containsExactly(Suspicion.OPENED_LATE);
        assertThat(result.verification().coverage()).isEqualTo(Coverage.SAMPLED);
        assertThat(standIn.received(CallOff.class)).hasSize(1);
    }

    @Test
    void openingThatComesAfterAReplayHasContradictedItIsTooLate() {
        AtomicBoolean contradicted = new AtomicBoolean();
        sim.host("a").fakes((work, segment) -> segment == 77).holdsBack(SketchTask.class, task -> !contradicted.get());
        sim.host("b").answers(ReplayTask.class, (b, task) -> {
            contradicted.set(true);
            return b.replay(task);
        });
        sim.host("c")
                .holdsBack(ReplayTask.class, task -> task.sketchSeed() == null)
                .slowerBy(0);

        sim.runClean(
                "{'shards': 1, 'hosts': {'min': 3}, 'training': {'rounds': 1, 'stepsPerRound': 2000}, 'timeouts': {'late': '10s'}, 'verify': {'segments': 200, 'checks': 1, 'verifiers': 2}}",
                "a");
    }

    @Test
    void cheatThatDawdlesIsConvictedByTheReplayThatOvertakesIt() {
        sim.host("a").fakes((work, segment) -> segment == 3).holdsBack(SketchTask.class, task -> true);
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(JOB.formatted(""), "a")).losses()).isEmpty();
    }
}
