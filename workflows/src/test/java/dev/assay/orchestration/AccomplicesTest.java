package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.Opened;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.SketchTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.Calibration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cheats that work together to choose their verifier, or to get out of a draw. */
class AccomplicesTest {
    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void checkpointsThatHonestVerifiersCannotLoadDoNotPassTheSeatOnToAnAccomplice() {
        Stream.of("a", "b", "c", "d", "z").forEach(name -> sim.host(name).computesOn("cuda", "gpu"));
        sim.host("d").isTrusted();
        CheatsTest.vouchFor(sim.host("a").cheats().declares(CheatsTest::unloadable), sim.host("z"));

        // The accomplice alone is drawn first in all of twelve rounds once in 17 million runs.
        JobStatus result = sim.start(
                        "{'shards': 1, 'hosts': {'min': 5, 'device': 'cuda'}, 'verify': {'checks': 5}, 'training': {'rounds': 12}}")
                .result();

        assertThat(result.convictions()).map(Conviction::host).contains(sim.host("a").name);
    }

    @Test
    void withoutARefereeHostsThatClaimToTakeNoTimeDoNotMakeHonestVerifiersLate() {
        Stream.of("a", "b", "c", "d").forEach(name -> sim.host(name).computesOn("cuda", "gpu"));
        for (String name : List.of("a", "b")) {
            sim.host(name)
                    .slowerBy(0)
                    .answers(
                            CalibrateTask.class,
                            (host, task) -> new Calibration(host.calibrate(task).profile(), true, 0, "gpu"));
        }

        JobStatus result = sim.runClean(
                "{'shards': 1, 'hosts': {'min': 4, 'device': 'cuda'}, 'verify': {'mode': 'full'}, 'timeouts': {'late': '1s'}, 'training': {'rounds': 10, 'stepsPerRound': 3000}}");

        assertThat(Events.of(result).all(Event.VerifierOvertaken.class)).isEmpty();
        assertThat(Events.of(result).losses()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cheatCannotSitOutItsDrawUntilAsyncWorkIsCalledOff(boolean byAConviction) {
        FakeHost a = sim.host("a");
        a.fakes((work, segment) -> a.received(TrainTask.class).size() == 1).holdsBack(SketchTask.class, task -> true);
        sim.hosts("b", "c", "d", "e", "f", "g", "h");
        if (byAConviction) {
            sim.host("b").declares(boundary -> CheatsTest.withNorm(boundary, -1));
        }

        JobStatus result = sim.start(
                        "{'hosts': {'min': 8}, 'sync': {'async': {'buffer': 1}}, 'timeouts': {'late': '1s'}, 'training': {'stepsPerRound': 1000, 'rounds': "
                                + (byAConviction ? 4 : 1) + "}}")
                .result();

        assertThat(result.convictions()).map(Conviction::host).contains(a.name);
    }

    @Test
    void verifierThatSignedForAllOfAFalseResultIsConvictedWhenAReviewFindsIt() {
        FakeHost a = sim.host("a").cheats();
        CheatsTest.vouchFor(a, sim.host("b"));
        SimulatedJob job = sim.start("{'shards': 1, 'hosts': {'min': 2}, 'verify': {'mode': 'full'}}");
        job.await(status -> status.round() == 1);
        job.tellOfBan(a);
        job.await(status -> status.rollbacks() > 0);
        sim.hosts("c");

        assertThat(Events.of(job.cleanResult("a", "b")).offenceOf("b").kind()).isEqualTo(Offence.Kind.FALSE_VOUCHING);
    }

    @Test
    void hostThatIsBannedWhileItCalibratesGetsNoWork() {
        sim.hosts("b");
        SimulatedJob job = sim.start("{'training': {'rounds': 8, 'stepsPerRound': 100}}");
        job.await(status -> status.round() == 1);
        FakeHost a = sim.host("a").holdsBack(CalibrateTask.class, task -> true);
        sim.runUntil(() -> !a.received(CalibrateTask.class).isEmpty());
        job.tellOfBan(a);
        job.await(status -> status.round() == 4);
        a.holdsBack(CalibrateTask.class, task -> false);

        assertThat(Events.of(job.cleanResult()).refusals()).isEqualTo(Map.of("a", Objection.Cause.BANNED));
        assertThat(a.received(GrantedTask.class)).isEmpty();
    }

    @Test
    void falseUpdateThatMakesTheJobDivergeRoundsLaterIsRolledBack() {
        sim.host("a").fakes((work, segment) -> work.round() == 1);
        sim.hosts("b");
        sim.owner.loss = round -> round == 4 && sim.owner.banned.isEmpty() ? Double.NaN : 0.5;

        JobStatus result = sim.runClean(
                "{'shards': 1, 'hosts': {'min': 2}, 'verify': {'mode': 'none'}, 'training': {'rounds': 4}}", "a");

        assertThat(Events.of(result).all(Event.RolledBack.class))
                .map(Event.RolledBack::round)
                .containsExactly(1);
    }

    @Test
    void falseCheckpointThatWearsItsVerifierOutGoesToTheRefereeAndNotToASecondLot() {
        sim.host("a")
                .answers(
                        OpenTask.class,
                        (host, task) -> new Opened(task.boundaries().stream()
                                .map(index -> sim.store.put("poison", 100))
                                .toList()));
        List<FakeHost> verifiers = Stream.of("b", "c")
                .map(name -> sim.host(name).fails(ReplayTask.class, new IllegalStateException("worn out")))
                .toList();

        sim.runClean(
                "{'shards': 1, 'hosts': {'min': 3}, 'verify': {'segments': 40, 'checks': 15}, 'training': {'rounds': 1}}");

        assertThat(verifiers).flatMap(host -> host.received(ReplayTask.class)).hasSize(1);
        assertThat(sim.owner.refereed).anyMatch(Assignment::coversAll);
    }
}
