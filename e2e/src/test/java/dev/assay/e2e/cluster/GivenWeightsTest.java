package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.audit.Recomputation;
import dev.assay.client.console.ClientException;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.executor.Numerics;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class GivenWeightsTest extends ProtocolTest {
    private static final String JOB = """
            data: {path: %s, label: digit}
            model:
              layers: [{linear: %d}, relu, {linear: 10}]
              weights: %s
            training: {rounds: 1, stepsPerRound: 20}
            shards: 1
            """;

    @Test
    void jobGoesOnFromAnEarlierJobOrItsFileAndRefusesWhatDoesNotFit() throws Exception {
        cluster.honest("a");
        JobStatus first = cluster.result(cluster.start(input("digits.csv", 16, "null")));
        Path digits = cluster.folder.resolve("digits.csv");
        Path saved = Files.write(
                folder.resolve("model.safetensors"),
                cluster.vault.open(first.stored().weights(), Purpose.WEIGHTS));

        JobEntry second = cluster.start(input("digits.csv", 16, "{job: test-1}"));

        JobStatus result = cluster.result(second);
        assertThat(result.givenWeightsSha256()).isEqualTo(first.weightsSha256());
        assertThat(result.loss()).isLessThan(first.loss());
        assertThat(JobParser.parse(input("digits.csv", 16, "../model.safetensors"))
                        .weights()
                        .packed()
                        .sha256())
                .isEqualTo(first.weightsSha256());

        Recomputation again =
                new Recomputation(cluster.bundle(second), Engines.installed(Numerics.DEFAULT), line -> {});
        again.fromStore(cluster.vault);
        assertThatThrownBy(() -> again.fromFiles(digits)).hasMessageContaining("start.safetensors, beside the data");
        Files.copy(saved, cluster.folder.resolve("start.safetensors"));
        again.fromFiles(digits);

        assertRefused(
                "digits.csv",
                8,
                "..",
                "job.yaml:4: model.weights: ",
                "0.bias has the shape [16], and the model's has [8]");
        assertRefused("digits.csv", 16, "test-1", "job.yaml:4: ", "there is no file", "{job: ID}");
        assertRefused("digits.csv", 16, "digits.csv", "job.yaml:4: ", "not a safetensors file");
        assertRefused("digits.csv", 16, "{job: test-9}", "job.yaml:4: ", "there is no job 'test-9'");
        Files.writeString(
                cluster.folder.resolve("other.csv"), Files.readString(digits).replaceAll("(?m),0$", ",10"));
        assertRefused(
                "other.csv", 16, "{job: test-1}", "other classes or inputs: classes[0] was \"0\" and is now \"1\"");
        assertThat(JobParser.parse(input("other.csv", 16, "{job: test-1, fresh: [2]}"))
                        .weights()
                        .packed()
                        .sha256())
                .isNotEqualTo(first.weightsSha256());

        ObjectNode edited = input("digits.csv", 16, "{job: test-1}");
        ((ObjectNode) edited.at("/model/layers/0")).put("linear", 8);
        assertThat(cluster.result(cluster.start(edited)).error()).startsWith("model.weights: its tensors do not fit");
        ((ObjectNode) edited.at("/model/weights")).remove("packed");
        assertThat(cluster.result(cluster.start(edited)).error()).startsWith("model.weights.packed: is missing");
        assertRefused("digits.csv", 16, "{job: test-3}", "job test-3 is FAILED, and has no model");
    }

    private void assertRefused(String data, int width, String weights, String... words) {
        assertThatThrownBy(() -> input(data, width, weights))
                .isInstanceOf(ClientException.class)
                .hasMessageContainingAll(words);
    }

    private ObjectNode input(String data, int width, String weights) throws IOException {
        JobFile file =
                new JobFile(Files.writeString(cluster.folder.resolve("job.yaml"), JOB.formatted(data, width, weights)));
        try (CheckedJob checked = new CheckedJob(new Home(cluster.folder), file, file.dataPath(), false)) {
            return (ObjectNode) checked.pack(cluster.vault, cluster.jobs);
        }
    }
}
