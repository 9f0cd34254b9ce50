package dev.assay.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.Release;
import dev.assay.orchestration.activity.HostActivities.ReplayTask;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.orchestration.simulation.FakeHost;
import dev.assay.orchestration.simulation.Simulation;
import dev.assay.workflow.Events;
import dev.assay.workflow.Examples;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.GrantedTask;
import dev.assay.workflow.host.Leased;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Calibration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The coordinator has no GPU, so a job that asks for one has no referee unless a trusted host is among its own. */
class ProfilesTest {
    private static final String ON_DEVICE = "{'training': {'rounds': 1}, 'hosts': {'min': 2, 'device': 'cuda'}}";
    private static final String ONE_SHARD = "{'shards': 1}";
    private static final String ONE_SHARD_ON_FOUR = "{'shards': 1, 'hosts': {'min': 4, 'device': 'cuda'}}";

    @AutoClose
    private final Simulation sim = new Simulation();

    @Test
    void hostWithAnotherProfileIsToldWhyItGetsNoWork() {
        FakeHost odd = sim.host("a").computesOn("cpu", "another cpu");
        sim.hosts("b");

        assertThat(Events.of(sim.runClean(ONE_SHARD)).refusals()).isEqualTo(Map.of("a", Objection.Cause.OTHER_PROFILE));
        assertThat(odd.received(Release.class).get(0).reason()).contains("is not the job's", "--numerics portable");
        assertThat(odd.received(GrantedTask.class)).isEmpty();
    }

    @Test
    void hostThatCannotRepeatItsCalibrationGetsNoWork() {
        FakeHost unsteady = sim.host("a")
                .answers(
                        CalibrateTask.class,
                        (a, task) -> new Calibration(a.calibrate(task).profile(), false, 0.01, "cpu"));
        sim.hosts("b");

        assertThat(Events.of(sim.runClean(ONE_SHARD)).refusals())
                .isEqualTo(Map.of("a", Objection.Cause.NOT_REPEATABLE));
        assertThat(unsteady.received(GrantedTask.class)).isEmpty();
    }

    @Test
    void withoutARefereeTheLargestGroupSetsTheProfile() {
        sim.host("a").computesOn("cuda", "another gpu");
        onGpus("b", "c");
        sim.hosts("on-a-cpu");

        JobStatus result = sim.runClean(ON_DEVICE);

        assertThat(Events.of(result).refusals()).containsOnlyKeys("a");
        assertThat(sim.host("on-a-cpu").received(Leased.class)).isEmpty();
        assertThat(result.verification().profile()).isEqualTo(Examples.hash("gpu"));
        assertThat(result.verification().verified()).isTrue();
    }

    @Test
    void trustedHostSetsTheProfileAndIsTheRefereeOnADeviceThatTheCoordinatorLacks() {
        onGpus("a", "t");
        sim.host("a").cheats();
        sim.host("t").isTrusted();
        for (String name : List.of("x", "y", "z")) {
            sim.host(name).computesOn("cuda", "another gpu");
        }

        assertThat(Events.of(sim.runClean(ON_DEVICE, "a")).refusals()).containsOnlyKeys("x", "y", "z");
    }

    @Test
    void withoutARefereeAMismatchConvictsNobodyAndOthersTrainTheShard() {
        onGpus("a", "b", "c", "d");
        sim.host("a").cheats();

        assertThat(Events.of(sim.runClean(ONE_SHARD_ON_FOUR)).all(Event.Reassigned.class))
                .map(moved -> moved.from().value())
                .contains("a");
    }

    @Test
    void withoutARefereeCheckpointsThatNoVerifierCanLoadAreNoWayThrough() {
        onGpus("a", "b", "c", "d");
        sim.host("a").cheats().declares(CheatsTest::unloadable);

        sim.runClean(ONE_SHARD_ON_FOUR);
    }

    @Test
    void withoutARefereeAResultIsNotVerifiedByATrainerThatNobodyDrew() {
        onGpus("a", "b", "c");
        sim.host("b").answers(ReplayTask.class, CheatsTest::lie);
        sim.host("c").answers(ReplayTask.class, CheatsTest::lie);

        JobStatus result =
                sim.runClean("{'shards': 1, 'training': {'rounds': 1}, 'hosts': {'min': 3, 'device': 'cuda'}}");

        assertThat(result.verification().coverage()).isEqualTo(Coverage.UNVERIFIED);
    }

    @Test
    void withoutARefereeAFaultOnEveryHostFailsTheJob() {
        for (String name : List.of("a", "b")) {
            sim.host(name)
                    .computesOn("cuda", "gpu")
                    .fails(TrainTask.class, FailureType.JOB_FAULT.failure("a kernel is missing"));
        }

        JobStatus result = sim.start(ON_DEVICE).result();

        assertThat(result.error()).contains("on every host", "a kernel is missing");
        assertThat(result.convictions()).isEmpty();
    }

    private void onGpus(String... names) {
        Stream.of(names).forEach(name -> sim.host(name).computesOn("cuda", "gpu"));
    }
}
