package dev.assay.e2e;

import static dev.assay.e2e.RealCluster.hash;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import dev.assay.client.Assay;
import dev.assay.client.home.ClusterState;
import dev.assay.client.home.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Order(2)
class ClusterIT {
    /** Narrow, since these tests run it two dozen times. */
    private static final String JOB = RealCluster.JOB.replace("linear: 64", "linear: 16");

    private static final String SLOW =
            JOB.replace("epochsPerRound: 4", "epochsPerRound: 100") + "timeouts: {heartbeat: 3s, late: 10m}\n";
    /** For a mishap in the first round. */
    private static final String SLOW_AND_SHORT = SLOW.replace("rounds: 3", "rounds: 2");

    private static final String ENDLESS = JOB.replace("rounds: 3", "rounds: 5000");

    private static RealCluster cluster;
    private static ScratchHome assay;
    private static JsonNode deleted;
    private static String clean;
    private static String cleanSlow;
    private static String cleanSlowAndShort;

    @BeforeAll
    static void runOnOneHost() throws Exception {
        cluster = new RealCluster();
        assay = cluster.assay;
        cluster.up("--hosts", 1);
        deleted = cluster.run(JOB);
        clean = hash(deleted);
        // The server takes a minute or so over it, in which the other tests run.
        for (String closed : workflowsOf(deleted)) {
            assertThat(cluster.temporal("workflow", "delete", "--workflow-id", closed)
                            .status())
                    .isZero();
        }
        JsonNode slow = cluster.run(SLOW);
        cleanSlow = hash(slow);
        cleanSlowAndShort = slow.at("/rounds/1/weightsSha256").asText();
    }

    @BeforeEach
    void haveTwoHosts() throws Exception {
        cluster.up("--hosts", 2);
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void twoAndThreeHostsGiveTheBitsOfOne() throws Exception {
        assertThat(hash(cluster.run(JOB + "hosts: {min: 2}"))).isEqualTo(clean);
        cluster.up("--hosts", 3);
        assertThat(hash(cluster.run(JOB + "hosts: {min: 3}"))).isEqualTo(clean);
        assertThat(assay.run("hosts", "--json").json().findValuesAsText("name"))
                .containsSubsequence("host-1", "host-2", "host-3");
    }

    @Test
    void hostKilledInMidRoundChangesNoBit() throws Exception {
        String id = cluster.detach(SLOW_AND_SHORT + "hosts: {min: 2}");
        cluster.awaitStatus(id, status -> isTraining(status, "host-2"));

        ScratchHome.kill(cluster.process("host-2"));

        JsonNode result = assay.run("result", id, "--json").json();
        assertThat(hash(result)).isEqualTo(cleanSlowAndShort);
        assertThat(result.path("reassignments").asInt()).isPositive();
        assertThat(result.path("convictions")).isEmpty();
    }

    @Test
    void hostThatIsPausedAndComesBackAfterItsTaskWasReassignedChangesNothing() throws Exception {
        String id = cluster.detach(SLOW_AND_SHORT + "hosts: {min: 2}");
        cluster.awaitStatus(id, status -> isTraining(status, "host-2"));

        cluster.signal("host-2", "STOP");
        try {
            cluster.awaitStatus(id, status -> status.path("reassignments").asInt() > 0);
        } finally {
            cluster.signal("host-2", "CONT");
        }

        JsonNode result = assay.run("result", id, "--json").json();
        assertThat(hash(result)).isEqualTo(cleanSlowAndShort);
        assertThat(result.path("convictions")).isEmpty();
    }

    @Test
    void jobGoesOnAfterDownAndUpWithoutTrainingAFinishedRoundAgain() throws Exception {
        String id = cluster.detach(SLOW);
        cluster.awaitStatus(id, status -> status.path("round").asInt() >= 1);

        assay.run("down", "--json").json();
        cluster.up("--hosts", 2);

        assertThat(hash(assay.run("result", id, "--json").json())).isEqualTo(cleanSlow);
        List<String> trained = cluster.temporal("workflow", "show", "--workflow-id", id)
                .json()
                .path("events")
                .valueStream()
                .filter(event -> event.at("/activityTaskScheduledEventAttributes/activityType/name")
                        .asText()
                        .equals("Train"))
                .map(event -> new String(
                        Base64.getDecoder()
                                .decode(event.at("/userMetadata/summary/data").asText()),
                        UTF_8))
                .toList();
        assertThat(trained).filteredOn(summary -> summary.contains("round 1,")).hasSize(3);
    }

    @Test
    void secondCoordinatorCarriesTheJobWhenTheFirstIsKilled() throws Exception {
        try (Service second = serve("coordinator").awaitLine("stands by")) {
            String id = cluster.detach(SLOW);
            cluster.awaitStatus(id, status -> status.path("round").asInt() >= 1);

            ScratchHome.kill(cluster.process("coordinator"));

            assertThat(hash(assay.run("result", id, "--json").json())).isEqualTo(cleanSlow);
            assertThat(second.log()).contains("The gateway listens");
        }
    }

    @Test
    void sweepSurvivesItsCoordinatorAndEachOfItsJobsHasTheBitsThatItHasAlone() throws Exception {
        String job = JOB.replace("rounds: 3, epochsPerRound: 4", "rounds: 2, seed: 1, stepsPerRound: 10")
                .replace("shards: 3", "shards: 1");
        String id = assay.run(
                        "sweep",
                        cluster.job(job),
                        "--set",
                        "training.seed=1,2,3",
                        "--set",
                        "training.optimizer.learningRate=0.005,0.02",
                        "--detach",
                        "--json")
                .json()
                .path("id")
                .asText();
        cluster.awaitStatus(id, status -> status.has("best"));

        ScratchHome.kill(cluster.process("coordinator"));
        cluster.up("--hosts", 2);

        JsonNode result = assay.run("result", id, "--json").json();
        assertThat(result.path("jobs")).hasSize(6);
        try (Assay client = Assay.connect(assay.home())) {
            for (JsonNode one : result.path("jobs")) {
                String alone = job.replace("seed: 1", "seed: " + one.at("/settings/training/seed"))
                        .replace(
                                "0.005",
                                one.at("/settings/training/optimizer/learningRate")
                                        .asText());
                assertThat(hash(one))
                        .isEqualTo(client.submit(cluster.job(alone))
                                .await()
                                .weightsSha256()
                                .hex());
            }
        }
        assertThat(result.path("best").asText())
                .isEqualTo(result.path("jobs")
                        .valueStream()
                        .min(Comparator.comparingDouble(one -> one.path("loss").asDouble()))
                        .orElseThrow()
                        .path("id")
                        .asText());
    }

    @Test
    void honestHostWithOtherNumericsIsNeverConvicted() throws Exception {
        try (Service other = serve("host", "--name", "a-portable", "--numerics", "portable", "--threads", 2)
                .awaitLine("is ready")) {
            JsonNode result = cluster.run(JOB);

            assertThat(hash(result)).isEqualTo(clean);
            assertThat(result.path("convictions")).isEmpty();
            assertThat(other.process().isAlive()).isTrue();
        }
    }

    @Test
    void killedHolderFreesTheSlotThenWaitsForItAndGoesOnFromItsCheckpoint() throws Exception {
        Path lock = assay.folder().resolve("slot");
        Service first = serve("host", "--name", "sharing-1", "--slot-lock", lock, "--checkpoint-memory", 0);
        try (first;
                Service second = serve("host", "--name", "sharing-2", "--slot-lock", lock)
                        .awaitLine("is ready")) {
            first.awaitLine("is ready");
            String id = cluster.detach(
                    SLOW_AND_SHORT.replace("heartbeat: 3s", "heartbeat: 5m") + "hosts: {only: [sharing-1]}");
            Path shelf = assay.home().resolve("hosts/sharing-1/checkpoints");
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> isInMidTask(shelf));
            first.close();
            second.awaitLine("The device is held by assay host sharing-1").awaitLine("The device is free again");

            try (Service other = Service.start(
                            new ProcessBuilder("flock", "--close", lock.toString(), "cat"), assay.folder());
                    Service again = serve("host", "--name", "sharing-1", "--slot-lock", lock)
                            .awaitLine("is ready")) {
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(() -> assertThat(
                                        assay.run("hosts", "--json").json().findValuesAsText("state"))
                                .endsWith("waiting_for_slot", "blocked"));
                other.process().getOutputStream().close();

                JsonNode result = assay.run("result", id, "--json").json();
                assertThat(hash(result)).isEqualTo(cleanSlowAndShort);
                assertThat(again.log()).contains("from the checkpoint at boundary");
            }
        }
    }

    @Test
    void localHostThatWasRevokedComesBackWithUpOnceItIsInvitedAgain() throws Exception {
        long pid = cluster.process("host-2").path("pid").asLong();
        assay.run("revoke", "host-2", "--json").json();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> ClusterState.read(new Home(assay.home())).orElseThrow().members().stream()
                        .noneMatch(member ->
                                member.daemon().pid() == pid && member.daemon().alive()));

        assay.run("invite", "host-2", "--json").json();
        cluster.up("--hosts", 2);

        assertThat(cluster.process("host-2").path("pid").asLong()).isNotEqualTo(pid);
        assertThat(assay.run("hosts", "--json").json().findValuesAsText("standing"))
                .doesNotContain("revoked");
    }

    @Test
    void hostLeavesWhenIdleAndRefusesALockInAMissingDirectory() throws Exception {
        Command.Outcome idle = assay.run("host", "--name", "idle", "--idle-timeout", "1s");
        assertThat(idle.status()).as(idle.err()).isZero();
        assertThat(idle.err()).contains("--idle-timeout");

        ProcessBuilder misled = assay.command("host");
        misled.environment().put("TRAINING_SLOT_LOCK", "nowhere/slot");
        Command.Outcome refused = Command.run(misled);
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("nowhere does not exist");
    }

    /** Whether the latest task has its first checkpoints, and many more to come. */
    private static boolean isInMidTask(Path shelf) {
        String[] files = shelf.toFile().list();
        long labels = files == null
                ? 0
                : Stream.of(files).filter(name -> name.endsWith(".json")).count();
        return labels % 19 >= 2 && labels % 19 <= 8;
    }

    @Test
    void temporalCliStartsQueriesStopsAndCancelsAJob() throws Exception {
        start("same", check(JOB));
        assertThat(hash(cluster.temporal("workflow", "result", "--workflow-id", "same")
                        .json()
                        .path("result")))
                .isEqualTo(clean);
        // The Temporal CLI prints an empty list as null, so the two documents cannot be compared whole.
        assertThat(hash(cluster.query("same"))).isEqualTo(clean);
        assertThat(cluster.query("same").path("rounds").findValues("weightsSha256"))
                .hasSize(3)
                .isEqualTo(assay.run("status", "same", "--json")
                        .json()
                        .path("rounds")
                        .findValues("weightsSha256"));

        start("stopped", check(ENDLESS));
        cluster.awaitStatus("stopped", status -> status.path("round").asInt() >= 1);
        assertThat(cluster.temporal("workflow", "signal", "--workflow-id", "stopped", "--name", "stop")
                        .status())
                .isZero();
        assertThat(assay.run("result", "stopped", "--out", "stopped", "--json")
                        .json()
                        .path("state")
                        .asText())
                .isEqualTo("STOPPED");
        assertThat(assay.folder().resolve("stopped/model.safetensors")).isNotEmptyFile();

        start("cancelled", check(ENDLESS));
        cluster.awaitStatus("cancelled", status -> status.path("round").asInt() >= 1);
        assertThat(cluster.temporal("workflow", "cancel", "--workflow-id", "cancelled")
                        .status())
                .isZero();
        Command.Outcome cancelled = assay.run("result", "cancelled", "--json");
        assertThat(cancelled.status()).isEqualTo(1);
        assertThat(cancelled.document().path("state").asText()).isEqualTo("CANCELLED");
        assertThat(assay.run("audit", "cancelled").status()).isZero();
    }

    @Test
    void badJobIsRefusedAlikeByBothCommandLines() throws Exception {
        Command.Outcome refused = assay.run("run", cluster.job(JOB + "verfy: {}"));
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).endsWith("job.yaml:6: verfy: unknown key. Did you mean 'verify'?\n");

        ObjectNode input = check(JOB);
        input.putObject("verfy");
        start("bad", input);

        assertThat(cluster.temporal("workflow", "result", "--workflow-id", "bad")
                        .document()
                        .findValuesAsText("message"))
                .contains("verfy: unknown key. Did you mean 'verify'?");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void jobCanBeAuditedAfterTemporalHasDeletedItsRuns() throws Exception {
        String id = deleted.path("id").asText();
        for (String closed : workflowsOf(deleted)) {
            await().pollDelay(Duration.ZERO)
                    .atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofSeconds(1))
                    .until(() -> cluster.temporal("workflow", "describe", "--workflow-id", closed)
                                    .status()
                            != 0);
        }

        assertThat(assay.run("audit", id, "--recompute", "--json")
                        .json()
                        .path("recomputed")
                        .asBoolean())
                .isTrue();
        assertThat(assay.run("result", id, "--out", "kept", "--json").json()).isEqualTo(deleted);

        String owner = assay.run("key").out().strip();
        try (ScratchHome auditor = new ScratchHome(RealCluster.ROOT)) {
            Path bundle = assay.folder().resolve("kept/audit.zip");
            Path engines = auditor.folder().resolve("engines");
            auditor.environment().put("DJL_CACHE_DIR", engines.toString());
            assertThat(auditor.run("audit", bundle, "--owner", owner).out()).contains("The audit passed");
            assertThat(auditor.run("audit", bundle, "--owner", "0".repeat(64)).status())
                    .isEqualTo(1);
            assertThat(auditor.home()).doesNotExist();
            assertThat(engines).doesNotExist();
        }
    }

    private static List<String> workflowsOf(JsonNode result) {
        return List.of(
                result.path("id").asText(),
                "assay-archive/" + result.path("run").asText());
    }

    private static boolean isTraining(JsonNode status, String host) {
        return status.path("shards")
                .valueStream()
                .anyMatch(shard -> shard.path("host").asText().equals(host)
                        && shard.path("stage").asText().equals("TRAINING"));
    }

    private static ObjectNode check(String job) throws Exception {
        return (ObjectNode) assay.run("check", cluster.job(job), "--json").json();
    }

    private static void start(String id, JsonNode input) throws Exception {
        cluster.temporal(
                        "workflow",
                        "start",
                        "--type",
                        "TrainingJob",
                        "--task-queue",
                        "assay",
                        "--workflow-id",
                        id,
                        "--input",
                        input)
                .json();
    }

    private static Service serve(Object... arguments) throws IOException {
        return Service.start(assay.command(arguments), assay.folder());
    }
}
