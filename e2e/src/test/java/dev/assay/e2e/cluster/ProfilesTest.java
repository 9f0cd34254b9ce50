package dev.assay.e2e.cluster;

import static dev.assay.e2e.cluster.TestCluster.notes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Drill;
import dev.assay.host.Policy;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.work.Calibration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Machines that round differently are played by an altered executor, so that one JVM can hold several profiles. */
class ProfilesTest extends ProtocolTest {
    private static final String ON_DEVICE = "{'hosts': {'min': 2, 'device': 'cuda'}}";

    @Test
    void hostWithAnotherProfileIsToldWhyItGetsNoWork() throws Exception {
        List<String> told = new CopyOnWriteArrayList<>();
        cluster.host("a", null, Altered.rounding("cpu", 1.001), (honest, identity) -> new Forwarding(honest) {
            @Override
            public void release(Release release) {
                told.add(release.reason());
                super.release(release);
            }
        });
        JobEntry job = cluster.start("{}");
        await().atMost(Duration.ofMinutes(1)).until(() -> !told.isEmpty());
        cluster.honest("b");

        assertThat(notes(cluster.requireClean(cluster.result(job), "{}")))
                .contains("a gets no work: its numeric profile");
        assertThat(told.get(0)).contains("is not the job's", "--numerics portable");
    }

    @Test
    void hostThatRestartsWithAnotherProfileRefusesItsTaskAndIsNotConvicted() throws Exception {
        Calibrator before = new Calibrator(Engines.installed(Numerics.DEFAULT));
        cluster.honest("b", "c");
        cluster.host("a", null, Altered.rounding("cpu", 1.001), (restarted, identity) -> new Forwarding(restarted) {
            @Override
            public Calibration calibrate(CalibrateTask task) {
                return before.calibrate(task.recipe());
            }
        });

        assertThat(notes(cluster.runClean(THREE_HOSTS))).contains("its numeric profile is no longer the job's");
    }

    @Test
    void hostThatCannotRepeatItsCalibrationGetsNoWork() throws Exception {
        Random random = new Random(1);
        cluster.host(
                "a",
                Altered.engines(
                        "cpu",
                        (real, start, steps) -> real.runSegment(
                                start,
                                steps.stream()
                                        .map(step -> new Step(
                                                step.index(), random.nextLong(), step.learningRate(), step.batch()))
                                        .iterator())));

        JobEntry job = cluster.start("{}");

        cluster.awaitStatus(job, status -> notes(status).contains("a gets no work: its calibration gave other bits"));
    }

    @Test
    void withoutARefereeTheLargestGroupSetsTheProfile() throws Exception {
        cluster.host("a", Altered.rounding("cuda:0", 1.001));
        cluster.host("b", Altered.rounding("cuda:0", 1));
        cluster.host("c", Altered.rounding("cuda:0", 1));
        cluster.honest("on-a-cpu");

        JobStatus result = cluster.runClean(ON_DEVICE);

        assertThat(notes(result)).contains("a gets no work").doesNotContain("on-a-cpu");
        assertThat(result.verification().verified()).isTrue();
    }

    @Test
    void trustedHostSetsTheProfileAndIsTheRefereeOnADeviceThatTheCoordinatorLacks() throws Exception {
        cluster.host("a", Drill.NOISE, Altered.rounding("cuda:0", 1), (honest, identity) -> honest);
        cluster.host(
                cluster.invite("t", true),
                Policy.DEFAULT,
                null,
                Altered.rounding("cuda:0", 1),
                (honest, identity) -> honest);
        cluster.host("x", Altered.rounding("cuda:0", 1.001));
        cluster.host("y", Altered.rounding("cuda:0", 1.001));

        JobStatus result = cluster.runClean(ON_DEVICE, "a");

        assertThat(notes(result)).contains("x gets no work", "y gets no work");
    }

    @Test
    void withoutARefereeAMismatchConvictsNobodyAndOthersTrainTheShard() throws Exception {
        cluster.host("a", Drill.NOISE, Altered.rounding("cuda:0", 1), (honest, identity) -> honest);
        for (String name : List.of("b", "c", "d")) {
            cluster.host(name, Altered.rounding("cuda:0", 1));
        }

        JobStatus result = cluster.runClean("{'shards': 1, 'hosts': {'min': 4, 'device': 'cuda'}}");

        assertThat(notes(result)).contains("is reassigned from a");
    }

    @Test
    void withoutARefereeCheckpointsThatNoVerifierCanLoadAreNoWayThrough() throws Exception {
        Tensors poison = new Tensors(Map.of("unknown", Tensor.ofFloats(List.of(1), 1)));
        cluster.host("a", Altered.engines("cuda:0", (real, start, steps) -> {
            Checkpoint end =
                    real.runSegment(Altered.isJob(steps) ? Checkpoint.fresh(start.weights()) : start, steps.iterator());
            return Altered.isJob(steps) ? new Checkpoint(end.weights(), poison) : end;
        }));
        for (String name : List.of("b", "c", "d")) {
            cluster.host(name, Altered.rounding("cuda:0", 1));
        }

        cluster.runClean("{'shards': 1, 'training': {'rounds': 1}, 'hosts': {'min': 4, 'device': 'cuda'}}");
    }

    @Test
    void withoutARefereeAFaultOnEveryHostFailsTheJob() throws Exception {
        cluster.host("a", FaultsTest.failingOnRealRows("cuda:0"));
        cluster.host("b", FaultsTest.failingOnRealRows("cuda:0"));

        JobStatus result = cluster.run(ON_DEVICE);

        assertThat(result.error()).contains("on every host", "a kernel is missing");
        assertThat(result.convictions()).isEmpty();
    }
}
