package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Suspicion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cheats that want to change the model, and not to save work. */
class SaboteursTest {
    // The lot alone hits a given segment once in 200 times.
    private static final String ONE_OF_200 =
            "{'shards': 1, 'hosts': {'min': 3}, 'verify': {'segments': 200, 'checks': 1}, 'training': {'rounds': 1, 'stepsPerRound': 200%s}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @ParameterizedTest
    @ValueSource(ints = {0, 120, 199})
    void largeFalseSegmentWithAnOrdinaryDeclaredNormIsDrawn(int chosen) {
        sim.host("a").fakes((work, segment) -> segment == chosen).inSegmentsOfSize(12);
        sim.hosts("b", "c");

        JobStatus result = sim.runClean(ONE_OF_200.formatted(""), "a");

        assertThat(Events.of(result).offenceOf("a")).isEqualTo(new Offence(Offence.Kind.FALSE_SEGMENT, chosen, null));
        assertThat(Events.of(result).suspicionsOf("a")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'type': 'adam'", "'type': 'sgd', 'proximal': 0.1"})
    void falseOptimizerStateOfTheFirstSegmentIsAlwaysReplayed(String optimizer) {
        sim.host("a")
                .declares(boundary -> boundary.index() == 1
                        ? new Boundary(1, boundary.weights(), Examples.hash("huge second moment"), boundary.norm())
                        : boundary);
        sim.hosts("b", "c");

        JobStatus result = sim.runClean(ONE_OF_200.formatted(", 'optimizer': {" + optimizer + "}"), "a");

        assertThat(Events.of(result).offenceOf("a")).isEqualTo(new Offence(Offence.Kind.FALSE_SEGMENT, 0, null));
    }

    @Test
    void earlierRoundsWeightsHandedInAgainAreNotClearedWithThatRound() {
        Map<Integer, Commitment> byRound = new HashMap<>();
        FakeHost a = sim.host("a").answers(TrainTask.class, (host, task) -> {
            byRound.put(task.work().round(), host.train(task).commitment());
            Commitment own = byRound.get(task.work().round());
            if (task.work().round() != 2) {
                return new Trained(own, 0);
            }
            List<Boundary> boundaries = new ArrayList<>(byRound.get(1).boundaries());
            boundaries.set(0, own.boundaries().get(0));
            return new Trained(
                    Commitment.sign(
                            host.identity, task.id(), boundaries, byRound.get(1).upload()),
                    0);
        });
        sim.hosts("b");
        SimulatedJob job =
                sim.start("{'shards': 1, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'training': {'rounds': 4}}");
        job.await(status -> status.round() == 2);
        a.declares(boundary -> CheatsTest.withNorm(boundary, -1));

        assertThat(Events.of(job.cleanResult("a")).all(Event.RolledBack.class))
                .containsExactly(new Event.RolledBack(2, Event.RolledBack.Cause.CONVICTION, a.name));
    }

    @Test
    void replicasThatAgreeOnFalseWorkAreBothConvicted() {
        sim.host("a").cheats();
        sim.host("b").cheats();
        SimulatedJob job = sim.start("{'shards': 1, 'replicas': 2, 'hosts': {'min': 2}, 'training': {'rounds': 1}}");
        job.await(status -> status.state().ended() || status.convictions().size() == 2);
        sim.hosts("c");

        job.cleanResult("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample", "full"})
    void updateThatStandsOutIsNotLeftToTheAccompliceThatVouchedForIt(String mode) {
        FakeHost a = sim.host("a").cheats().uploads(update -> update.measuring(1, 0, 9));
        CheatsTest.vouchFor(a, sim.host("b"));
        SimulatedJob job = sim.start(
                "{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 1}, 'verify': {'mode': '" + mode + "'}}");

        assertThat(Events.of(job.cleanResult("a")).suspicionsOf("a")).containsExactly(Suspicion.WORSE_LOSS);
    }
}
