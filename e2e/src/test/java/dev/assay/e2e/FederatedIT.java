package dev.assay.e2e;

import static dev.assay.e2e.RealCluster.hash;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.ScratchHome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class FederatedIT {
    @Test
    void sitesInProcessesOfTheirOwnTrainAModelThatNoOtherHostGets() throws Exception {
        List<Process> sites = new ArrayList<>();
        try (RealCluster cluster = new RealCluster()) {
            cluster.up("--hosts", 0);
            ScratchHome assay = cluster.assay;
            List<String> lines = Files.readAllLines(assay.folder().resolve("digits.csv"));
            for (String name : List.of("north", "south")) {
                int own = sites.size();
                Files.write(
                        assay.folder().resolve(name + ".csv"),
                        IntStream.range(0, lines.size())
                                .filter(line -> line == 0 || line % 2 == own)
                                .mapToObj(lines::get)
                                .toList());
                sites.add(assay.command("host", "--name", name, "--dataset", "digits=" + name + ".csv")
                        .redirectErrorStream(true)
                        .redirectOutput(assay.folder().resolve(name + ".log").toFile())
                        .start());
            }

            Path job = cluster.job("""
                    data: {resident: digits, label: digit}
                    model: {layers: [{linear: 64}, relu, {linear: 10}]}
                    training: {rounds: 4}
                    hosts: {min: 2}
                    codec: int8
                    """);
            JsonNode result = assay.run("run", job, "--id", "both", "--out", "out", "--json")
                    .json();

            assertThat(hash(result)).isNotEmpty();
            assertThat(result.path("accuracy").asDouble()).isGreaterThan(0.85);
            assertThat(result.at("/verification/verified").asBoolean(true)).isFalse();
            assertThat(assay.run("data", "list", "--json").json())
                    .map(held -> held.path("host").asText() + " " + held.path("online") + " " + held.path("rows"))
                    .containsExactly("north true 898", "south true 899");
            assertThat(assay.run("audit", "out/audit.zip").status()).isZero();
            assertThat(assay.run("predict", "both", "--data", "digits.csv", "--out", "labels.csv")
                            .err())
                    .contains("--share-model");
            assertThat(assay.run("gc", "--json").json().path("blobs").asInt()).isPositive();
            assertThat(assay.run(
                                    "predict",
                                    "both",
                                    "--data",
                                    "digits.csv",
                                    "--out",
                                    "labels.csv",
                                    "--share-model",
                                    "--bundle",
                                    "labels.zip",
                                    "--json")
                            .json()
                            .path("accuracy")
                            .asDouble())
                    .isGreaterThan(0.85);
            assertThat(assay.run("audit", "labels.zip", "--predictions", "labels.csv")
                            .status())
                    .isZero();
            assertThat(assay.run("jobs", "--json").json())
                    .map(row ->
                            row.path("kind").asText() + " " + row.path("state").asText() + " " + row.path("round"))
                    .endsWith("job COMPLETED 4", "request COMPLETED 0");
        } finally {
            sites.forEach(Process::destroyForcibly);
        }
    }
}
