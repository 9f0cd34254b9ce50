package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.audit.Audit;
import dev.assay.audit.Bundle;
import dev.assay.audit.Recomputation;
import dev.assay.audit.report.Report;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.executor.pytorch.RealPyTorch;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

@ResourceLock(Resources.SYSTEM_PROPERTIES)
class PyTorchJobTest extends ProtocolTest {
    private static final String MODEL = """
            from torch import nn

            def build(input_shape, classes):
                return nn.Sequential(
                    nn.Linear(input_shape[0], 32), nn.BatchNorm1d(32), nn.ReLU(), nn.Dropout(0.1), nn.Linear(32, classes))
            """;
    private static final String JOB = """
            data: {path: digits.csv, label: digit}
            model: {executor: pytorch, file: model.py}
            training: {rounds: 2, batchSize: 16}
            hosts: {min: 2}
            """;

    private final Engines engines = Engines.installed(Numerics.DEFAULT);

    @AfterEach
    void endPython() {
        System.clearProperty("assay.python");
        engines.release();
    }

    @Test
    void theOwnersModelIsTrainedAndACheatIsCaughtAndTheAuditNeedsNoPython() throws IOException {
        System.setProperty("assay.python", RealPyTorch.python().toString());
        Path model = Files.writeString(cluster.folder.resolve("model.py"), MODEL);
        JobFile file = new JobFile(Files.writeString(cluster.folder.resolve("pytorch.yaml"), JOB));

        cluster.drill("a", Drill.LAZY);
        cluster.honest("b");

        Bundle bundle;
        try (CheckedJob job = new CheckedJob(new Home(cluster.folder), file, file.dataPath(), false)) {
            // Only the job itself can bring the model to the hosts.
            Files.delete(model);
            bundle = cluster.bundle(cluster.start(job.pack(cluster.vault)));
        }
        System.setProperty("assay.python", "no-such-python");
        JobStatus result = Audit.check(bundle, cluster.owner.publicIdentity().fingerprint())
                .result();

        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
        assertThat(result.convictions())
                .extracting(conviction -> conviction.host().value())
                .containsExactly("a");
        assertThat(result.accuracy()).isGreaterThan(0.85);
    }

    @Test
    void exactJobHasTheSameBitsOnAnyThreadsAndItsDisputeIsNarrowedToOneStep() throws Exception {
        System.setProperty("assay.python", RealPyTorch.python().toString());
        String exact = """
                data: {path: digits.csv, label: digit}
                model: {layers: [{linear: 32}, batchNorm, gelu, {dropout: 0.1}, {linear: 10}]}
                training: {rounds: 1, stepsPerRound: 12, batchSize: 16, numerics: exact}
                shards: 1
                hosts: {min: 3}
                verify: {mode: full, segments: 3}
                timeouts: {late: 10m}
                """;
        JobFile file = new JobFile(Files.writeString(cluster.folder.resolve("exact.yaml"), exact));

        cluster.drill("a", Drill.LAZY);
        for (String name : List.of("b", "c")) {
            cluster.host(name, Engines.installed(new Numerics("cpu", 2, true)));
        }

        Bundle bundle;
        try (CheckedJob job = new CheckedJob(new Home(cluster.folder), file, file.dataPath(), false)) {
            bundle = cluster.bundle(cluster.start(job.pack(cluster.vault)));
        }

        JobStatus result = Audit.check(bundle, cluster.owner.publicIdentity().fingerprint())
                .result();
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
        assertThat(result.convictions())
                .extracting(conviction -> conviction.host().value())
                .containsExactly("a");
        assertThat(Report.of(result, bundle.histories(), List.of()).html()).contains("for the end of step 0");
        // On one thread, with this machine's best kernels.
        new Recomputation(bundle, engines, line -> {}).fromStore(cluster.vault);
    }
}
