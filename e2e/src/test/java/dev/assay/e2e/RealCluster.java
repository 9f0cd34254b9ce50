package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import dev.assay.orchestration.payload.Converter;
import dev.assay.temporal.connection.TemporalConnection;
import dev.assay.temporal.testing.RealPrograms;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The launcher, in a new home, with the real Temporal and Kubo. */
final class RealCluster implements AutoCloseable {
    static final Path ROOT = Path.of("..");

    /** Three shards of the digits, in rounds long enough to be interrupted. */
    static final String JOB = """
            name: digits
            data: {path: digits.csv, label: digit}
            model: {layers: [{linear: 64}, relu, {linear: 10}]}
            training: {rounds: 3, epochsPerRound: 4, batchSize: 32, optimizer: {type: adam, learningRate: 0.005}}
            shards: 3
            """;

    final ScratchHome assay;
    private final Path temporal = RealPrograms.temporal();
    private JsonNode up;

    RealCluster() throws IOException {
        var unusedUnlessMissing = RealPrograms.ipfs();
        assay = new ScratchHome(ROOT);
        Files.copy(ROOT.resolve("examples/digits/digits.csv"), assay.folder().resolve("digits.csv"));
    }

    JsonNode up(Object... options) throws Exception {
        return upWith(assay.command(
                Stream.concat(Stream.of("up", "--json"), Stream.of(options)).toArray()));
    }

    /** Runs an {@code up --json} of any launcher. */
    JsonNode upWith(ProcessBuilder command) throws Exception {
        up = Command.run(command).json();
        assertThat(up.path("store").asText()).isEqualTo("ipfs");
        assertThat(up.path("durable").asBoolean()).isTrue();
        return up;
    }

    JsonNode process(String name) {
        return up.path("processes")
                .valueStream()
                .filter(process -> process.path("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    Path job(String text) throws IOException {
        return Files.writeString(assay.folder().resolve("job.yaml"), text);
    }

    JsonNode run(String job) throws Exception {
        return assay.run("run", job(job), "--json").json();
    }

    String detach(String job) throws Exception {
        return assay.run("run", job(job), "--detach", "--json")
                .json()
                .path("id")
                .asText();
    }

    /** Runs the Temporal CLI against the cluster. */
    Command.Outcome temporal(Object... arguments) throws Exception {
        ProcessBuilder program = assay.command()
                .command(Stream.concat(
                                Stream.of(arguments),
                                Stream.of("--address", up.path("temporal").asText(), "--output", "json"))
                        .map(Object::toString)
                        .collect(Collectors.toCollection(() -> new ArrayList<>(List.of(temporal.toString())))));
        return Command.run(program);
    }

    /** The status query, asked through the Temporal CLI. */
    JsonNode query(String id) throws Exception {
        return temporal("workflow", "query", "--workflow-id", id, "--type", "status")
                .json()
                .at("/queryResult/0");
    }

    void awaitStatus(String id, Predicate<JsonNode> condition) {
        // A process for each look would take a core from the job that it waits for.
        try (TemporalConnection server =
                TemporalConnection.local(up.path("temporal").asText(), Converter.JSON, "test")) {
            WorkflowStub job = server.client().newUntypedWorkflowStub(id);
            await().atMost(Duration.ofMinutes(3))
                    .ignoreExceptions()
                    .until(() -> condition.test(job.query("status", JsonNode.class)));
        }
    }

    void signal(String name, String signal) throws Exception {
        signal(process(name).path("pid").asLong(), signal);
    }

    static void signal(long pid, String signal) throws Exception {
        assertThat(Command.run(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid))
                        .status())
                .isZero();
    }

    static String hash(JsonNode result) {
        assertThat(result.path("state").asText()).as(result.toPrettyString()).isEqualTo("COMPLETED");
        return result.path("weightsSha256").asText();
    }

    @Override
    public void close() throws IOException {
        assay.close();
    }
}
