package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Drill;
import dev.assay.store.Vault;
import dev.assay.workflow.Events;
import dev.assay.workflow.host.Enrolment;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheatsTest extends ProtocolTest {
    private static final String UNSAMPLED =
            "{'hosts': {'min': 3}, 'verify': {'rate': 1e-12}, 'training': {'rounds': 1}}";

    @Test
    void whatTheOwnerMeasuresOnAnUploadConvictsWithoutAnySampling() throws Exception {
        cluster.honest("z");
        cluster.drill("nan", Drill.NAN);
        cluster.host("hidden-nan", Drill.NAN, declaringNorms(0.1));
        cluster.host("small-norms", null, declaringNorms(1e-6));
        cluster.host("forger", null, Forwarding.rewriting((task, honest, identity) -> {
            Vault vault = new Vault(cluster.store, identity);
            byte[] untrained =
                    vault.get(Grant.open(vault, task.grant()).starts().get(0));
            return Commitment.sign(
                    identity,
                    task.id(),
                    honest.boundaries(),
                    vault.seal(untrained, task.owner(), task.id().uploadPurpose()));
        }));

        JobStatus result = cluster.runClean(
                "{'shards': 4, 'hosts': {'min': 5}, 'verify': {'mode': 'none'}, 'training': {'rounds': 1}}",
                "forger",
                "nan",
                "hidden-nan",
                "small-norms");

        assertThat(Events.of(result).offenceOf("forger").kind()).isEqualTo(Offence.Kind.FALSE_UPLOAD);
        assertThat(Events.of(result).offenceOf("small-norms").kind()).isEqualTo(Offence.Kind.NORMS_TOO_SMALL);
    }

    @ParameterizedTest
    @EnumSource(names = {"LAZY", "SIGNFLIP", "NOISE"})
    void screensCatchWhatTheDrawPassesOver(Drill drill) throws Exception {
        cluster.honest("b", "c");
        cluster.drill("a", drill);

        assertThat(Events.of(cluster.runClean(UNSAMPLED, "a")).suspicionsOf("a"))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "int8"})
    void largeFalseStepInTheWarmUpIsCaughtWithoutAFullReplay(String codec) throws Exception {
        cluster.honest("b", "c");
        cluster.host("a", Altered.engines("cpu", (real, start, steps) -> {
            Checkpoint end = real.runSegment(start, steps.iterator());
            return Altered.isJob(steps) && steps.get(0).index() == 2 ? withAllScoresRaised(end) : end;
        }));

        // One segment in a hundred is drawn evenly, so it is hardly ever that which catches it.
        JobStatus result = cluster.runClean(
                "{'shards': 1, 'codec': '" + codec
                        + "', 'hosts': {'min': 3}, 'training': {'rounds': 1, 'stepsPerRound': 100}, 'verify': {'segments': 100, 'checks': 1}}",
                "a");

        assertThat(Events.of(result).offenceOf("a")).isEqualTo(new Offence(Offence.Kind.FALSE_SEGMENT, 2, null));
        assertThat(Events.of(result).suspicionsOf("a")).isEmpty();
    }

    @Test
    void modelWithHiddenStateThatShowsLateFailsItsJobAndConvictsNobody(@TempDir Path folder) throws Exception {
        Map<Model, Integer> taken = Collections.synchronizedMap(new IdentityHashMap<>());
        Engines forgetful = Altered.engines("cpu", (real, start, steps) -> {
            boolean late = Altered.isJob(steps) && taken.merge(real, steps.size(), Integer::sum) > 12;
            return real.runSegment(
                    start,
                    steps.stream()
                            .map(step -> late
                                    ? new Step(step.index(), step.seed(), step.learningRate() / 2, step.batch())
                                    : step)
                            .iterator());
        });
        try (TestCluster own = new TestCluster(folder, forgetful)) {
            own.host("a", forgetful);
            own.host("b", forgetful);

            JobStatus result = own.run(
                    "{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 5, 'stepsPerRound': 100}, 'verify': {'segments': 100, 'checks': 4}}");

            assertThat(result.state()).isEqualTo(JobState.FAILED);
            assertThat(result.error()).contains("gives other bits when the same steps are run again");
            assertThat(result.convictions()).isEmpty();
        }
    }

    @Test
    void checkpointThatBreaksItsVerifierConvictsTheTrainerAlone() throws Exception {
        Tensors poison = new Tensors(Map.of("unknown", Tensor.ofFloats(List.of(1), 1)));
        cluster.honest("b", "c");
        cluster.host(
                "a",
                null,
                Altered.engines("cpu", (real, start, steps) -> {
                    boolean poisoned = Altered.isJob(steps);
                    Checkpoint end =
                            real.runSegment(poisoned ? Checkpoint.fresh(start.weights()) : start, steps.iterator());
                    return poisoned ? new Checkpoint(end.weights(), poison) : end;
                }),
                (honest, identity) -> honest);

        JobStatus result = cluster.runClean(
                "{'shards': 1, 'hosts': {'min': 3}, 'verify': {'checks': 1, 'segments': 80}, 'training': {'rounds': 1}}",
                "a");

        assertThat(Events.of(result).losses()).isEmpty();
    }

    @Test
    void convictedHostChangesNoBitAndStaysBannedAcrossJobsUntilTheOwnerLiftsTheBan() throws Exception {
        String job = "{'shards': 2, 'hosts': {'min': %d}, 'training': {'rounds': 1}}";
        HostName cheat = new HostName("a");
        cluster.drill("a", Drill.LAZY);
        cluster.honest("b");

        JobStatus beside = cluster.runClean(job.formatted(2), "a");
        assertThat(cluster.hosts.standing(cheat).orElseThrow().ban()).contains("convicted in job test-1");
        assertThat(cluster.runClean(job.formatted(1)).weightsSha256()).isEqualTo(beside.weightsSha256());
        cluster.hosts.unban(cheat);
        cluster.runClean(job.formatted(2), "a");
    }

    @Test
    void hostCannotTakeTheNameOfAnother() throws Exception {
        var other = new HostIdentity(new HostName("a"), Identity.generate().publicIdentity());
        cluster.hosts.enrol(new Enrolment(other, Sha256.of(new byte[0]), false, 0));

        assertThatThrownBy(() -> cluster.honest("a")).hasMessageContaining("belongs to a host with other keys");
    }

    private static TestCluster.Tampering declaringNorms(double norm) {
        return Forwarding.rewriting((task, honest, identity) -> Commitment.sign(
                identity,
                task.id(),
                honest.boundaries().stream()
                        .map(real -> new Boundary(
                                real.index(), real.weights(), real.optimizer(), real.index() == 0 ? 0 : norm))
                        .toList(),
                honest.upload()));
    }

    /** A change of any size that leaves the gradients as they were. */
    private static Checkpoint withAllScoresRaised(Checkpoint state) {
        Map<String, Tensor> weights = new HashMap<>(state.weights().byName());
        weights.replaceAll((name, tensor) -> {
            float[] values = tensor.toFloats();
            for (int i = 0; tensor.shape().equals(List.of(10)) && i < values.length; i++) {
                values[i] += 1e4f;
            }
            return Tensor.ofFloats(tensor.shape(), values);
        });
        return new Checkpoint(new Tensors(weights), state.optimizer());
    }
}
