package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.assay.executor.Executor;
import dev.assay.orchestration.payload.Converter;
import dev.assay.temporal.connection.TemporalConnection;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** A local cluster on Temporal and Kubo, and the jobs that a benchmark runs on it. */
final class BenchCluster {
    private static final YAMLMapper YAML = new YAMLMapper();

    final ScratchHome assay;
    private String store = "ipfs";
    private JsonNode cluster = MissingNode.getInstance();

    BenchCluster() throws IOException {
        this(Bench.home());
    }

    BenchCluster(ScratchHome assay) throws IOException {
        this.assay = assay;
        Files.copy(
                assay.root().resolve("examples/digits/digits.csv"),
                assay.folder().resolve("digits.csv"));
    }

    BenchCluster up(int hosts) throws IOException, InterruptedException {
        return up(hosts, List.of());
    }

    BenchCluster up(int hosts, List<String> options) throws IOException, InterruptedException {
        cluster = assay.run(
                        Stream.concat(Stream.of("up", "--hosts", hosts, "--store", store, "--json"), options.stream())
                                .toArray())
                .json();
        return this;
    }

    /** Starts an S3 server, which the cluster then has for its store. */
    SeaweedServer onS3() throws IOException, InterruptedException {
        SeaweedServer server = new SeaweedServer(assay.folder().resolve("s3"), assay::here);
        assay.closeLater(server);
        server.start();
        assay.environment().putAll(server.environment());
        store = SeaweedServer.BUCKET + "/bench";
        return server;
    }

    BenchCluster onFolder() {
        store = "dir";
        return this;
    }

    /** Installs the {@link IdleExecutor} as a user would any plug-in. */
    BenchCluster withIdleExecutor() throws IOException {
        Path jar = Files.createDirectories(assay.home().resolve("plugins")).resolve("idle.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("META-INF/services/" + Executor.class.getName()));
            out.write(IdleExecutor.class.getName().getBytes(UTF_8));
            for (Class<?> type : List.of(IdleExecutor.class, IdleExecutor.IdleModel.class)) {
                String name = type.getName().replace('.', '/') + ".class";
                out.putNextEntry(new JarEntry(name));
                Resources.copy(Resources.getResource(name), out);
            }
        }
        return this;
    }

    /** One of the reference jobs on these rows, with the changes merged in. */
    Path reference(String model, Path data, String changes) throws IOException {
        return changed("bench/jobs/fashion-" + model + ".yaml", data, changes);
    }

    /** The same for an example's job. */
    Path example(String folder, Path data, String changes) throws IOException {
        return changed(folder + "/job.yaml", data, changes);
    }

    private Path changed(String file, Path data, String changes) throws IOException {
        ObjectNode job = (ObjectNode) YAML.readTree(assay.root().resolve(file).toFile());
        job.withObjectProperty("data").put("path", data.toAbsolutePath().toString());
        return write(YAML.readerForUpdating(job).readValue("{" + changes + "}"));
    }

    /** A job on the digits. */
    Path digits(String keys) throws IOException {
        return write(YAML.readTree("{name: digits, data: {path: digits.csv, label: digit}, " + keys + "}"));
    }

    Path pack(Path job) throws IOException, InterruptedException {
        assay.run("check", job, "--json").json();
        return job;
    }

    TimedJob run(Path job, String... options) throws IOException, InterruptedException {
        Command.Outcome outcome = assay.run(Stream.concat(Stream.of("run", job, "--json"), Stream.of(options))
                .toArray());
        return new TimedJob(outcome.json(), outcome.seconds());
    }

    /** Starts a job, and returns its id. */
    String start(Path job) throws IOException, InterruptedException {
        return assay.run("run", job, "--detach", "--json").json().path("id").asText();
    }

    String address(String server) {
        return cluster.path(server).asText();
    }

    /** As {@code up --json} last listed them, by name. */
    Map<String, JsonNode> processes() {
        return Maps.uniqueIndex(
                cluster.path("processes"), process -> process.path("name").asText());
    }

    ProcessUsage usage(String process) {
        return new ProcessUsage(
                requireNonNull(processes().get(process)).path("pid").asLong());
    }

    TemporalConnection connect() {
        return TemporalConnection.local(address("temporal"), Converter.JSON, "bench");
    }

    /** The history of each of the job's runs, each followed by those of its groups. */
    List<History> histories(TimedJob run) {
        List<History> histories = new ArrayList<>();
        try (TemporalConnection server = connect()) {
            String next = run.result().path("run").asText();
            while (!next.isEmpty()) {
                History history = server.client().fetchHistory(run.id(), next).getHistory();
                histories.add(history);
                history.getEventsList().stream()
                        .filter(HistoryEvent::hasChildWorkflowExecutionStartedEventAttributes)
                        .map(event -> event.getChildWorkflowExecutionStartedEventAttributes()
                                .getWorkflowExecution())
                        .forEach(group -> histories.add(server.client()
                                .fetchHistory(group.getWorkflowId(), group.getRunId())
                                .getHistory()));
                next = history.getEvents(history.getEventsCount() - 1)
                        .getWorkflowExecutionContinuedAsNewEventAttributes()
                        .getNewExecutionRunId();
            }
        }
        return histories;
    }

    private Path write(JsonNode job) throws IOException {
        return Files.writeString(Files.createTempFile(assay.folder(), "job", ".json"), job.toString());
    }
}
