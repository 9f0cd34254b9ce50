package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.client.job.Jobs;
import dev.assay.client.tracking.Tracking;
import dev.assay.temporal.local.Ports;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrackingTest extends ProtocolTest {
    private static final String JOB =
            "{'shards': 1, 'training': {'stepsPerRound': 5, 'monitor': 'auc', 'classWeights': {'3': 2}}, 'data': {'test': 'digits.csv'}}";

    @Test
    void mlflowAndTensorBoardReadWhatWasSentOnceHoweverOftenAJobIsFollowed() throws Exception {
        int port = Ports.preferred(0);
        String server = "http://127.0.0.1:" + port;
        ProcessBuilder mlflow = Tools.python(
                        "-m",
                        "mlflow",
                        "server",
                        "--port",
                        port,
                        "--workers",
                        1,
                        "--backend-store-uri",
                        "sqlite:///" + folder.resolve("mlflow.db"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("mlflow.log").toFile());
        Process process = mlflow.start();
        try {
            cluster.honest("a");
            JobEntry job = cluster.start(JOB);
            ArchivedJob ended = Jobs.awaitEnd(cluster.jobs, job);
            await().atMost(Duration.ofMinutes(2)).ignoreExceptions().until(() -> {
                URI.create(server + "/api/2.0/mlflow/experiments/get?experiment_id=0")
                        .toURL()
                        .openStream()
                        .close();
                return true;
            });

            for (int command = 0; command < 2; command++) {
                try (Tracking tracking =
                        tracking(Map.of("MLFLOW_TRACKING_URI", server + "/", "MLFLOW_EXPERIMENT_NAME", "a b&c"))) {
                    tracking.end(ended);
                    // A command is not kept waiting by a server that has not answered yet.
                    await().atMost(Duration.ofMinutes(1)).until(tracking::isIdle);
                }
            }

            JsonNode seen = Tools.ask(folder, "tracked", server, "a b&c", "board/test-1");
            JobStatus result = ended.result();
            assertThat(seen.path("runs")).hasToString("[[\"test-1\",\"FINISHED\"]]");
            assertThat(seen.at("/params/training.optimizer.learningRate").asText())
                    .isEqualTo("0.02");
            assertThat(seen.path("loss"))
                    .map(point -> point.get(1).asDouble())
                    .isEqualTo(result.rounds().stream().map(RoundStatus::loss).toList());
            assertThat(seen.path("metrics").path("test/auc").asDouble())
                    .isEqualTo(result.test().metrics().figures().get("auc"));
            assertThat(seen.at("/artifacts/model.safetensors").asLong()).isGreaterThan(4_000);
            assertThat(seen.at("/scalars/trainingLoss"))
                    .map(point -> point.get(0).asInt() + " " + point.get(1).floatValue())
                    .isEqualTo(result.rounds().stream()
                            .map(round ->
                                    round.round() + " " + round.trainingLoss().floatValue())
                            .toList());
            assertThat(seen.at("/scalars/auc")).hasSize(3);
            assertThat(seen.path("text").asText()).contains("    training.monitor: auc");
            assertThat(seen.path("plugin").asText()).isEqualTo("text");
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void serverThatNeverAnswersIsNotWaitedForAndKeepsNothingFromTheOtherTracker() throws Exception {
        ArchivedJob ended =
                Jobs.awaitEnd(cluster.jobs, cluster.start(cluster.input("{}").put("shard", 1)));
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Tracking tracking = tracking(Map.of("MLFLOW_TRACKING_URI", "http://127.0.0.1:" + silent.getLocalPort()));
            tracking.end(ended);
            try (Socket call = silent.accept()) {
                tracking.close();

                assertThat(new String(call.getInputStream().readNBytes(4), UTF_8))
                        .isEqualTo("POST");
                assertThat(folder.resolve("board/test-1")).isNotEmptyDirectory();
            }
        }
    }

    private Tracking tracking(Map<String, String> environment) {
        return new Tracking(cluster.connection, environment, folder.resolve("board"), folder.resolve("scratch"));
    }
}
