package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.Recomputation;
import dev.assay.audit.text.StatusText;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class RegressionJobTest extends ProtocolTest {
    private static final String JOB = """
            data: {path: prices.csv, label: price, task: regression}
            model: {layers: [{linear: 1}]}
            training: {rounds: 2, batchSize: 8%s}
            hosts: {min: 2}
            """;

    @Test
    void regressionIsMeasuredInItsOwnUnitsAndItsCheatIsCaught() throws Exception {
        // No model can know whether a price is 100 too high or too low, so both errors come to about that.
        Random random = new Random(1);
        Path prices = Files.writeString(
                folder.resolve("prices.csv"),
                random.doubles(1_000, 20, 200)
                        .mapToObj(area -> area + "," + (5_000 + 30 * area + (random.nextBoolean() ? 100 : -100)))
                        .collect(Collectors.joining("\n", "area,price\n", "\n")));
        cluster.drill("a", Drill.LABELFLIP);
        cluster.honest("b");

        JobEntry job = cluster.start(input(""));

        JobStatus result = cluster.result(job);
        assertThat(result.convictions())
                .extracting(conviction -> conviction.host().value())
                .containsExactly("a");
        Metrics.Regression metrics = (Metrics.Regression) result.metrics();
        assertThat(metrics.rmse()).isCloseTo(100, within(15.0)).isGreaterThan(metrics.mae());
        assertThat(metrics.mae()).isCloseTo(100, within(15.0));
        assertThat(Json.pretty(result)).doesNotContain("accuracy");
        assertThat(String.join("\n", StatusText.summary(result)))
                .contains("RMSE", "MAE")
                .doesNotContain("accuracy");
        new Recomputation(cluster.bundle(job), Engines.installed(Numerics.DEFAULT), line -> {}).fromFiles(prices);
        assertThatThrownBy(() -> input(", targetAccuracy: 0.9"))
                .hasMessageContaining("job.yaml:3: training.targetAccuracy: a regression has no accuracy");
    }

    private JsonNode input(String training) throws IOException {
        JobFile file = new JobFile(Files.writeString(folder.resolve("job.yaml"), JOB.formatted(training)));
        try (CheckedJob checked = new CheckedJob(new Home(folder), file, file.dataPath(), false)) {
            return checked.pack(cluster.vault);
        }
    }
}
