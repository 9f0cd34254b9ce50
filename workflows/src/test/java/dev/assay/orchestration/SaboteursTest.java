package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.SketchTask;
import dev.assay.orchestration.activity.HostActivities.Sketched;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.status.Assurance;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import dev.assay.workflow.verification.Sketches;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Calibration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

        job.await(status -> status.state().ended() || !status.convictions().isEmpty());
        sim.hosts("c");

        // One that signed for a sample alone may have done so in good faith.
        JobStatus result = mode.equals("full") ? job.cleanResult("a", "b") : job.cleanResult("a");
        assertThat(Events.of(result).suspicionsOf("a")).containsExactly(Suspicion.WORSE_LOSS);
    }

    @Test
    void trueWorkWithFalseSketchesIsReplayedInFullAndConvictsNobody() {
        sim.host("a").sketchesFalsely();
        sim.hosts("b", "c");

        JobStatus result = sim.runClean(ONE_OF_200.formatted(""));

        assertThat(Events.of(result).suspicionsOf("a")).containsExactly(Suspicion.FALSE_SKETCHES);
        assertThat(result.verification().coverage()).isEqualTo(Coverage.FULL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "silent", "unreadable", "for another seed"})
    void badSketchesDoNotGetOneFalseSegmentThrough(String kind) {
        FakeHost a = sim.host("a").fakes((work, segment) -> segment == 77);
        switch (kind) {
            case "false" -> a.sketchesFalsely();
            case "silent" -> a.holdsBack(SketchTask.class, task -> true);
            default ->
                a.answers(
                        SketchTask.class,
                        (host, task) -> new Sketched(
                                kind.equals("unreadable")
                                        ? Sketches.sign(host.identity, task.id(), task.seed(), Examples.UPLOAD)
                                        : Sketches.sign(
                                                host.identity,
                                                task.id(),
                                                Examples.hash("own"),
                                                host.sketch(task).sketches().table()),
                                List.of()));
        }
        sim.hosts("b", "c");

        assertThat(Events.of(sim.runClean(ONE_OF_200.formatted(""), "a"))
                        .offenceOf("a")
                        .segment())
                .isEqualTo(77);
    }

    @Test
    void seatOfAVerifierThatWasMadeToRestGoesToTheRefereeAndNotToAnAccomplice() {
        FakeHost a = sim.host("a");
        FakeHost b = sim.host("b");
        sim.host("c").fails(ReplayTask.class, new IllegalStateException("no"));

        sim.runClean("{'shards': 1, 'hosts': {'min': 3}, 'training': {'rounds': 60, 'stepsPerRound': 10}}");

        // Half of the seats are b's by lot. More than 50 of 60 is one run in 60 million.
        assertThat(a.received(TrainTask.class)).hasSize(60);
        assertThat(b.received(ReplayTask.class)).hasSizeLessThan(51);
    }

    @ParameterizedTest
    @ValueSource(strings = {"replay", "review"})
    void modelThatDoesNotRepeatItselfConvictsNobody(String where) {
        AtomicInteger runs = new AtomicInteger();
        sim.owner.refereeReaches =
                end -> new Boundary(end.index(), Examples.hash("run " + runs.incrementAndGet()), end.optimizer(), 1);
        sim.hosts("a");
        SimulatedJob job =
                sim.start("{'shards': 1, 'verify': {'mode': '" + (where.equals("replay") ? "sample" : "none") + "'}}");
        if (where.equals("review")) {
            job.await(status -> status.round() == 1);
            job.tellOfBan(sim.host("a"));
        }

        JobStatus result = job.result();

        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("gives other bits when the same steps are run again");
        assertThat(result.convictions()).isEmpty();
    }

    @Test
    void checkBeforeAConvictionCostsTheRoundUpToTheDisputeTwice() {
        AtomicInteger segments = new AtomicInteger();
        sim.owner.refereeReaches = end -> {
            segments.incrementAndGet();
            return end;
        };
        sim.host("a").fakes((work, segment) -> segment == 2);
        sim.hosts("b", "c");

        sim.runClean("{'shards': 1, 'hosts': {'min': 3}, 'training': {'rounds': 1}, 'verify': {'mode': 'full'}}", "a");

        assertThat(segments).hasValue(10 + 2 * 3);
    }

    @ParameterizedTest
    @CsvSource({"'mode: full', FULL, 0", "'checks: 2', SAMPLED, 2.2", "'mode: none', NONE,", "'rate: 0.5', PARTIAL,"})
    void resultSaysHowSureItIs(String setting, Assurance assurance, Double hiddenChange) {
        sim.hosts("a", "b");
        String verify = setting.replaceAll("([a-z]+)", "'$1'");

        JobStatus.Verification result = sim.runClean("{'training': {'rounds': 8}, 'verify': {" + verify + "}}")
                .verification();

        // Two draws of ten miss two false segments more often than not, and each measures as much as the update.
        assertThat(result.assurance()).isEqualTo(assurance);
        assertThat(result.hiddenChange()).isEqualTo(hiddenChange);
    }

    @Test
    void hostOfTheFirstReleaseIsToldToUpgradeForSampledWorkAndDoesAnyOther() {
        sim.host("a").answers(CalibrateTask.class, (a, task) -> {
            Calibration own = a.calibrate(task);
            return new Calibration(own.profile(), true, own.secondsPerStep(), own.numerics(), null, null);
        });
        sim.runClean("{'verify': {'mode': 'full'}}");
        sim.hosts("b");

        assertThat(Events.of(sim.runClean("{}")).refusals()).isEqualTo(Map.of("a", Objection.Cause.OUTDATED));
    }
}
