package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.OfferActivities;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.SimulatedJob;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.waiting.Obstacle;
import dev.assay.workflow.waiting.Waiting;
import dev.assay.workflow.work.Calibration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** How jobs share hosts that are too few, and what they say meanwhile. */
class WaitingTest {
    private static final String SMALL =
            "{'shards': 1, 'verify': {'mode': 'none'}, 'training': {'rounds': 1}, 'hosts': {'min': %d, 'max': %<d}}";

    /** Its one task takes 100 s. */
    private static final String LONG =
            "{'shards': 1, 'verify': {'mode': 'none'}, 'training': {'rounds': 1, 'stepsPerRound': 10000}, 'hosts': {'max': 1}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void jobThatNeedsMoreHostsThanThereAreTakesNoneUntilTheyHaveCome() {
        FakeHost a = sim.host("a");
        SimulatedJob large = sim.start(SMALL.formatted(2));
        sim.runFor(Duration.ofSeconds(10));

        assertThat(a.received(Leased.class)).isEmpty();
        assertThat(large.status().waiting().needs()).isEqualTo(2);
        sim.runClean(SMALL.formatted(1));
        sim.hosts("b");
        assertThat(large.cleanResult().waiting()).isNull();
    }

    @Test
    void jobsThatEachNeedBothHostsTakeThemOneAfterTheOther() {
        sim.hosts("a", "b");
        List<SimulatedJob> jobs = Stream.of(2, 1, 2, 2, 1)
                .map(hosts -> sim.start(SMALL.formatted(hosts)))
                .toList();
        long started = sim.now();

        jobs.forEach(SimulatedJob::cleanResult);

        assertThat(Duration.ofMillis(sim.now() - started)).isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void jobLeavesAFreeHostToOthersWhileTheOneThatItLacksIsAtLongWork() {
        FakeHost a = sim.host("a");
        SimulatedJob first = sim.start(LONG);
        first.await(JobState.TRAINING);
        FakeHost b = sim.host("b");
        SimulatedJob large = sim.start(SMALL.formatted(2));
        sim.runFor(Duration.ofSeconds(10));

        assertThat(b.isFree()).isTrue();
        assertThat(reasons(large)).isEqualTo(Map.of(a.name, Obstacle.BUSY, b.name, Obstacle.NONE));
        sim.runClean(SMALL.formatted(1));
        sim.runFor(Duration.ofSeconds(45));
        assertThat(b.isFree()).isTrue();
        assertThat(first.status().state()).isEqualTo(JobState.TRAINING);
        large.cleanResult();
    }

    @Test
    void jobThatNeedsBothHostsGetsThemThoughOthersNeverLeaveBothFree() {
        sim.hosts("a", "b");
        List<SimulatedJob> others = new ArrayList<>(List.of(sim.start(LONG)));
        sim.runFor(Duration.ofSeconds(50));
        others.add(sim.start(LONG));
        SimulatedJob large = sim.start(SMALL.formatted(2));

        while (!sim.isClosed(large.id())) {
            assertThat(others).as("jobs that passed it over").hasSizeLessThan(9);
            if (others.stream().noneMatch(job -> job.status().state() == JobState.AWAITING_HOSTS)) {
                others.add(sim.start(LONG));
            }
            sim.runFor(Duration.ofSeconds(10));
        }

        large.cleanResult();
        assertThat(sim.host("a").received(OfferActivities.Renewal.class).size()
                        + sim.host("b").received(OfferActivities.Renewal.class).size())
                .as("renewals of a lease that would have lapsed")
                .isGreaterThan(2);
    }

    @Test
    void hostThatCannotServeTheJobCostsTheOthersOnlyMoments() {
        sim.host("a").computesOn("cpu", "another cpu");
        FakeHost b = sim.host("b");
        SimulatedJob large = sim.start(SMALL.formatted(2));
        sim.runFor(Duration.ofSeconds(10));

        assertThat(b.isFree()).isTrue();
        assertThat(large.status().waiting().hosts().get(0).setback())
                .isInstanceOfSatisfying(
                        Event.HostRefused.class,
                        refusal -> assertThat(refusal.objection().cause()).isEqualTo(Objection.Cause.OTHER_PROFILE));
        sim.hosts("c");
        large.cleanResult();
    }

    @Test
    void statusGivesEachHostsReasonAndFollowsIt() {
        FakeHost onACpu = sim.host("a");
        FakeHost off = sim.host("b").computesOn("cuda", "gpu");
        FakeHost banned = sim.host("c").computesOn("cuda", "gpu");
        FakeHost other = sim.host("d");
        off.die();
        sim.owner.banned.add(banned.name);
        SimulatedJob job = sim.start("{'hosts': {'min': 2, 'device': 'cuda', 'only': ['a', 'b', 'c', 'x']}}");
        job.await(status -> status.waiting() != null);

        assertThat(reasons(job))
                .isEqualTo(Map.of(
                        onACpu.name,
                        Obstacle.DEVICE,
                        off.name,
                        Obstacle.OFFLINE,
                        banned.name,
                        Obstacle.BANNED,
                        other.name,
                        Obstacle.NOT_NAMED,
                        new HostName("x"),
                        Obstacle.NOT_JOINED));
        off.restart();
        sim.runFor(Duration.ofSeconds(20));
        assertThat(reasons(job)).containsEntry(off.name, Obstacle.NONE);
    }

    @Test
    void jobEndsWhenEveryHostFailsItsCalibrationAlike() {
        Stream.of("a", "b")
                .forEach(name -> sim.host(name)
                        .fails(CalibrateTask.class, FailureType.JOB_FAULT.failure("no kernel on " + name)));
        JobStatus faulty = sim.start("{}").result();
        assertThat(faulty.state()).isEqualTo(JobState.FAILED);
        assertThat(faulty.error()).contains("every host", "no kernel on a");

        Stream.of("a", "b")
                .forEach(name ->
                        sim.host(name).fails(CalibrateTask.class, new IllegalStateException("the engine died")));
        assertThat(sim.start("{}").result().error()).contains("every host", "the engine died");

        Stream.of("a", "b")
                .forEach(name -> sim.host(name)
                        .answers(
                                CalibrateTask.class,
                                (host, task) ->
                                        new Calibration(host.calibrate(task).profile(), false, 0.01, "cpu")));
        assertThat(sim.start(SMALL.formatted(2)).result().error()).contains("every host", "other bits");
    }

    @Test
    void hostThatBlamesTheModelEndsNoJobWhileAnotherIsOnlyOfflineOrBusy() {
        FakeHost honest = sim.host("b");
        sim.start(LONG);
        sim.runUntil(() -> !honest.received(TrainTask.class).isEmpty());
        sim.host("a").fails(CalibrateTask.class, FailureType.JOB_FAULT.failure("it is the model"));
        sim.runClean(SMALL.formatted(1));

        honest.die();
        SimulatedJob job = sim.start(SMALL.formatted(1));
        sim.runFor(Duration.ofMinutes(1));
        assertThat(job.status().waiting().hosts().get(0).text()).contains("it is the model");
        honest.restart();
        job.cleanResult();
    }

    private static Map<HostName, Obstacle> reasons(SimulatedJob job) {
        return job.status().waiting().hosts().stream()
                .collect(Collectors.toMap(Waiting.Reason::host, Waiting.Reason::obstacle));
    }
}
