package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.audit.Recomputation;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Grant;
import dev.assay.compute.model.Upload;
import dev.assay.crypto.DataKey;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Drill;
import dev.assay.orchestration.activity.HostActivities.OpenTask;
import dev.assay.orchestration.activity.HostActivities.Opened;
import dev.assay.orchestration.activity.HostActivities.TrainTask;
import dev.assay.orchestration.activity.HostActivities.Trained;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskLoss;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Offence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressionTest extends ProtocolTest {

    @Test
    void skewedCompressedJobWithAnOuterOptimizerKeepsItsBitsBesideACheatAndLeavesOnlyItsModel() throws Exception {
        cluster.drill("a", Drill.SIGNFLIP);
        Set<BlobRef> handedIn = ConcurrentHashMap.newKeySet();
        cluster.honest("c");
        cluster.host("b", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Trained train(TrainTask task) {
                Trained trained = super.train(task);
                handedIn.addAll(List.of(
                        task.grant().blob(), trained.commitment().upload().blob()));
                return trained;
            }

            @Override
            public Opened open(OpenTask task) {
                Opened opened = super.open(task);
                opened.checkpoints().forEach(checkpoint -> handedIn.add(checkpoint.blob()));
                return opened;
            }
        });
        String changes =
                "{'hosts': {'min': 3}, 'codec': 'int4', 'aggregate': {'type': 'adam', 'codec': 'int8'}, 'data': {'partition': {'dirichlet': 1}}, 'training': {'optimizer': {'proximal': 0.1}}}";
        JobEntry job = cluster.start(changes);

        JobStatus result = cluster.cleanResult(job, "a");

        new Recomputation(cluster.bundle(job), Engines.installed(Numerics.DEFAULT), line -> {})
                .fromFiles(cluster.folder.resolve("digits.csv"));
        long modelBytes = result.stored().weights().blob().size();
        RoundStatus last = result.rounds().get(2);
        assertThat(last.updateBytes()).isLessThan(3 * modelBytes / 6);
        assertThat(last.totalBytes())
                .as("with the opened end weights, and the downloads")
                .isGreaterThan(last.updateBytes() + 5 * modelBytes);
        assertThat(handedIn)
                .as("grants, uploads and checkpoints")
                .hasSizeGreaterThan(8)
                .noneMatch(cluster.store::has);
        assertThat(cluster.store.has(result.stored().weights().blob())).isTrue();
    }

    @Test
    void settingsForThinLinksMoveTheWeightsOnceAndThenOnlyChanges() throws Exception {
        cluster.honest("a", "b");

        JobStatus result = cluster.runClean(
                "{'hosts': {'min': 2}, 'shards': 2, 'model': {'layers': [{'linear': 1000}, 'relu', {'linear': 10}]}, 'codec': 'int4', 'aggregate': {'codec': 'int4'}, 'verify': {'mode': 'full'}}");

        assertThat(result.verification().coverage()).isEqualTo(new Coverage(6, 0, 0));
        assertThat(result.rounds().get(2).totalBytes())
                .as("without codecs, four models")
                .isLessThan(result.stored().weights().blob().size());
        assertThat(result.rounds()).allMatch(round -> round.ownerBytes() == round.totalBytes());
    }

    @Test
    void falseCheckpointCostsItsTrainerAndNotItsVerifierAndFreesNothingElse() throws Exception {
        KeyedBlob other = cluster.vault.put(new byte[100]);
        cluster.honest("b");
        cluster.host("a", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Opened open(OpenTask task) {
                return new Opened(Collections.nCopies(
                        task.boundaries().size(),
                        new Sealed(
                                other.blob(),
                                task.owner().wrap(DataKey.fromRevealed(other.key()), Purpose.CHECKPOINT))));
            }
        });

        JobStatus result = cluster.runClean(
                "{'shards': 1, 'hosts': {'min': 2}, 'training': {'rounds': 3}, 'verify': {'segments': 40, 'checks': 6}}");

        assertThat(Events.of(result).all(Event.TaskLost.class))
                .isNotEmpty()
                .allMatch(lost -> lost.host().value().equals("a") && lost.loss().cause() == TaskLoss.Cause.NOT_OPENED);
        assertThat(result.verification().coverage().unverified()).isZero();
        assertThat(cluster.store.has(other.blob())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample", "full"})
    void honestTrainingWithAForgedEncodingIsConvicted(String mode) throws Exception {
        cluster.honest("b");
        cluster.host("a", null, Forwarding.rewriting((task, honest, identity) -> {
            Vault vault = new Vault(cluster.store, identity);
            Tensors start = Safetensors.decode(
                    vault.get(Grant.open(vault, task.grant()).starts().get(0)));
            Upload nothing = Upload.of(task.work(), start, start);
            List<Boundary> boundaries = new ArrayList<>(honest.boundaries());
            boundaries.set(task.work().lastBoundary(), nothing.boundaries().get(0));
            return Commitment.sign(
                    identity,
                    task.id(),
                    boundaries,
                    vault.seal(nothing.bytes(), task.owner(), task.id().uploadPurpose()));
        }));

        JobStatus result = cluster.runClean(
                "{'shards': 1, 'hosts': {'min': 2}, 'codec': 'int8', 'training': {'rounds': 1}, 'verify': {'mode': '"
                        + mode + "'}}",
                "a");

        assertThat(Events.of(result).offenceOf("a"))
                .isEqualTo(
                        mode.equals("full")
                                ? new Offence(Offence.Kind.FALSE_SEGMENT, 10, null)
                                : Offence.of(Offence.Kind.FALSE_ENCODING));
    }
}
