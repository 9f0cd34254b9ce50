package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Has the release fill a home, and stops it in the middle of its work. Only the release's launcher and Temporal's CLI
 * write to it. Beside {@code home} it leaves the home of the joined host {@code lab}, the data, the job file, the
 * example client as the release compiled it, and in {@code before} what the release printed.
 */
final class ReleasedHome {
    /** Pure Java, so a fixture's bits are the same on every CPU. */
    static final String PLUGIN_MODEL = "{executor: linear}";

    static final String LAYERS_MODEL = "{layers: [{linear: 16}, relu, {linear: 10}]}";

    static final long ISSUED = 100_000;
    static final long DEPOSIT = 10_000;
    static final long PART_OF_A_DEPOSIT = 3;
    static final long REWARD = 600;

    private static final String TRAINING =
            "training: {rounds: 4, stepsPerRound: 400, batchSize: 16}\nverify: {segments: 4, checks: 1}\n";
    private static final int ROWS = 160;

    private final Path release;
    private final RealCluster cluster;
    private final ScratchHome assay;
    private final Path folder;
    private final String job;
    private final String federatedJob;

    /** The release is a checkout that has been built. */
    ReleasedHome(Path release, RealCluster cluster, String model) {
        this.release = release;
        this.cluster = cluster;
        this.assay = cluster.assay;
        this.folder = assay.folder();
        this.job = "data: {path: digits.csv, label: digit}\nmodel: " + model + "\n" + TRAINING
                + "pay: {creditsPerTflop: 1e6}\n";
        this.federatedJob = "data: {resident: digits, label: digit}\nmodel: " + model + "\n"
                + TRAINING.lines().findFirst().orElseThrow();
    }

    /** The command that runs the joined host in its own home. */
    static ProcessBuilder asLab(ProcessBuilder command) {
        command.environment()
                .put("ASSAY_HOME", command.directory().toPath().resolve("lab").toString());
        return command;
    }

    /** Returns the joined host, which is still running and waits for its gateway to come back. */
    Service fill() throws Exception {
        install();
        cluster.upWith(command("up", "--hosts", 3, "--json"));
        // Or what Temporal still has would depend on a fixture's age.
        cluster.temporal("operator", "namespace", "update", "--namespace", "default", "--retention", "36500d")
                .json();
        String invitation = run("invite", "lab").strip();
        Service lab =
                Service.start(asLab(command("host", "--join", invitation, "--dataset", "digits=digits.csv")), folder);
        try {
            lab.awaitLine("is ready");
            run("credits", "add", ISSUED);
            runUndisturbed();
            leaveRunning(lab);
            keep("statement.csv", run("credits", "statement"));
            keep("balance.json", run("credits", "balance", "--json"));
            run("down");
            RealCluster.signal(lab.process().pid(), "CONT");
            return lab;
        } catch (Exception | AssertionError e) {
            lab.close();
            throw e;
        }
    }

    private void install() throws IOException {
        Path data = folder.resolve("digits.csv");
        Files.write(data, Files.readAllLines(data).subList(0, ROWS + 1));
        for (String home : List.of("home", "lab")) {
            Files.copy(
                    release.resolve("examples/plugin/target/linear-executor.jar"),
                    Files.createDirectories(folder.resolve(home).resolve("plugins"))
                            .resolve("linear-executor.jar"));
        }
        Files.copy(
                release.resolve("examples/client/target/assay-example-client-0.1.0.jar"), folder.resolve("client.jar"));
        Files.writeString(folder.resolve("on-lab.yaml"), job + "hosts: {only: [lab]}\n");
        Files.createDirectory(folder.resolve("before"));
    }

    /** The jobs that have ended also say what the running ones have to come to. */
    private void runUndisturbed() throws Exception {
        JsonNode deleted = Command.run(command("run", cluster.job(federatedJob), "--id", "deleted", "--json"))
                .json();
        keep("deleted.json", deleted.toString());
        List<String> closed =
                List.of("deleted", "assay-archive/" + deleted.path("run").asText());
        for (String id : closed) {
            assertThat(cluster.temporal("workflow", "delete", "--workflow-id", id)
                            .status())
                    .isZero();
        }

        start("ended", job + "hosts: {only: [host-1, lab], min: 2}", DEPOSIT);
        keep("ended.json", run("result", "ended", "--json"));
        run("predict", "ended", "--data", "digits.csv", "--part-rows", 16, "--out", "before/labels.csv");

        start("unfunded", job, PART_OF_A_DEPOSIT);
        cluster.awaitStatus("unfunded", status -> status.path("state").asText().equals("AWAITING_FUNDS"));
        keep("unfunded.json", cluster.query("unfunded").toString());

        for (String id : closed) {
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofSeconds(2))
                    .until(() -> cluster.temporal("workflow", "describe", "--workflow-id", id)
                                    .status()
                            != 0);
        }
    }

    /** Each has hosts of its own, which are paused once it is under way, so that it gets no further. */
    private void leaveRunning(Service lab) throws Exception {
        Predicate<JsonNode> underWay = status -> status.path("round").asInt() >= 1;
        String request =
                run("predict", "ended", "--data", "digits.csv", "--part-rows", 16, "--reward", REWARD, "--print-input");
        // A paused host keeps its task for this long.
        String patience = "\ntimeouts: {heartbeat: 30s}";

        start("mid-round", job + "hosts: {only: [host-1, host-2], min: 2}" + patience, DEPOSIT);
        cluster.awaitStatus("mid-round", underWay);
        cluster.signal("host-1", "STOP");
        cluster.signal("host-2", "STOP");

        run("run", cluster.job(federatedJob + patience), "--id", "federated", "--detach");
        cluster.awaitStatus("federated", underWay);
        RealCluster.signal(lab.process().pid(), "STOP");

        cluster.temporal(
                        "workflow",
                        "start",
                        "--type",
                        "InferenceJob",
                        "--task-queue",
                        "assay",
                        "--workflow-id",
                        "request",
                        "--input",
                        request)
                .json();
        cluster.awaitStatus("request", status -> status.path("filledParts").asInt() >= 1);
        cluster.signal("host-3", "STOP");

        for (String id : List.of("mid-round", "federated", "request")) {
            JsonNode status = cluster.query(id);
            assertThat(status.path("state").asText()).as(id).isIn("TRAINING", "VERIFYING", "PREDICTING");
            keep(id + ".json", status.toString());
        }
    }

    private void start(String id, String text, long deposit) throws Exception {
        run("run", cluster.job(text), "--id", id, "--detach");
        cluster.temporal("workflow", "update", "execute", "--workflow-id", id, "--name", "deposit", "--input", deposit)
                .json();
    }

    private void keep(String name, String text) throws IOException {
        Files.writeString(folder.resolve("before").resolve(name), text);
    }

    private String run(Object... arguments) throws Exception {
        Command.Outcome outcome = Command.run(command(arguments));
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out();
    }

    private ProcessBuilder command(Object... arguments) {
        return assay.command()
                .command(Stream.concat(Stream.of(release.resolve("assay")), Stream.of(arguments))
                        .map(Object::toString)
                        .toList());
    }
}
