package dev.assay.e2e;

import static dev.assay.e2e.ReleasedHome.DEPOSIT;
import static dev.assay.e2e.ReleasedHome.ISSUED;
import static dev.assay.e2e.ReleasedHome.PART_OF_A_DEPOSIT;
import static dev.assay.e2e.ReleasedHome.REWARD;
import static dev.assay.e2e.ReleasedHome.asLab;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.audit.Audit;
import dev.assay.audit.BundleFile;
import dev.assay.bench.Command;
import dev.assay.bench.ScratchHome;
import dev.assay.client.Assay;
import dev.assay.workflow.message.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A home that the release wrote goes on under today's code. The home is a fixture, unless {@code bench/upgrade} names a
 * release in {@code assay.release}: then that writes it now, and its host keeps running through the upgrade. With {@code
 * assay.record} as well, the release writes a new fixture to that file.
 */
class UpgradeIT {
    private static final String FIXTURE = "src/test/resources/release/home.tar.xz";
    private static final String NEW_JOB = "on-lab-1";

    private static RealCluster cluster;
    private static ScratchHome assay;
    private static Service lab;
    private static String clientOutput;
    private static JsonNode request;

    @BeforeAll
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    static void upgradeAndLetEverythingEnd() throws Exception {
        cluster = new RealCluster();
        assay = cluster.assay;
        String release = System.getProperty("assay.release", "");
        String record = System.getProperty("assay.record", "");
        if (release.isEmpty()) {
            upgrade(Path.of(FIXTURE));
        } else if (record.isEmpty()) {
            lab = new ReleasedHome(Path.of(release), cluster, ReleasedHome.LAYERS_MODEL).fill();
            cluster.up("--hosts", 2);
        } else {
            new ReleasedHome(Path.of(release), cluster, ReleasedHome.PLUGIN_MODEL)
                    .fill()
                    .close();
            tar(
                    "--create",
                    "--xz",
                    "--file",
                    record,
                    "--owner=0",
                    "--group=0",
                    "--exclude=logs",
                    "home",
                    "lab",
                    "before",
                    "digits.csv",
                    "on-lab.yaml",
                    "client.jar");
            for (String home : List.of("home", "lab")) {
                MoreFiles.deleteRecursively(assay.folder().resolve(home), RecursiveDeleteOption.ALLOW_INSECURE);
            }
            upgrade(Path.of(record));
        }

        try (Assay owner = Assay.connect(assay.home())) {
            assertThat(owner.job("unfunded").deposit(DEPOSIT - PART_OF_A_DEPOSIT))
                    .isEqualTo(DEPOSIT);
            for (String id : List.of("ended", "deleted", "mid-round", "unfunded", "federated")) {
                owner.job(id).save(assay.folder().resolve(id));
            }
            request = assay.run("predict", "request", "--resume", "--out", "labels.csv", "--json")
                    .json();

            try (Service program = Service.start(releasedClient("on-lab.yaml", NEW_JOB), assay.folder())) {
                if (!release.isEmpty() && record.isEmpty()) {
                    // It has served the federated job and the request. Sampled work takes sketches, which it lacks.
                    lab.awaitLine("Upgrade the host").close();
                    lab = Service.start(asLab(assay.command("host", "--dataset", "digits=digits.csv")), assay.folder());
                }
                program.awaitLine("AWAITING_FUNDS");
                owner.job(NEW_JOB).deposit(DEPOSIT);
                assertThat(program.awaitExit()).as(program.log()).isZero();
                clientOutput = program.log();
            }
        }
    }

    @AfterAll
    static void stop() throws IOException {
        if (lab != null) {
            lab.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ended", "deleted"})
    void endedJobHasItsResultWhetherOrNotTemporalStillHasItsRuns(String id) throws IOException {
        JsonNode result = result(id);

        assertThat(result.withObjectProperty("verification").remove("assurance").asText())
                .isEqualTo(id.equals("ended") ? "sampled" : "none");
        assertThat(result.properties()).containsAll(before(id).properties());
    }

    @ParameterizedTest
    @CsvSource({"mid-round, ended", "unfunded, ended", "federated, deleted"})
    void runningJobKeepsItsIdAndRoundsAndEndsWithTheBitsOfAnUndisturbedOne(String id, String undisturbed)
            throws IOException {
        JsonNode result = result(id);

        assertThat(RealCluster.hash(result)).isEqualTo(RealCluster.hash(before(undisturbed)));
        assertThat(result.path("id")).isEqualTo(before(id).path("id"));
        assertThat(result.path("run")).isEqualTo(before(id).path("run"));
        // A round that was trained again would have taken another time.
        assertThat(result.path("rounds")
                        .findValues("seconds")
                        .subList(0, before(id).path("round").asInt()))
                .isEqualTo(before(id).path("rounds").findValues("seconds"));
        assertThat(result.path("convictions")).isEmpty();
        assertThat(result.path("rollbacks").asInt()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mid-round", "unfunded"})
    void escrowIsPaidOutWithWhatHostsHadEarnedBefore(String id) throws IOException {
        JsonNode ledger = result(id).path("ledger");

        assertThat(ledger.path("deposited").asLong()).isEqualTo(DEPOSIT);
        assertThat(sum(ledger.path("paid")))
                .isPositive()
                .isEqualTo(DEPOSIT - ledger.path("refunded").asLong());
        // The only host of the new job was paid for the same training, and for no replay. Each host's pay is rounded
        // down.
        assertThat(sum(ledger.path("paid")) + ledger.path("paid").size())
                .isGreaterThan(sum(result(NEW_JOB).at("/ledger/paid")));
        assertThat(before(id).at("/ledger/held").properties())
                .allSatisfy(held -> assertThat(
                                ledger.path("paid").path(held.getKey()).asLong())
                        .isGreaterThanOrEqualTo(held.getValue().asLong()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ended", "deleted", "mid-round", "unfunded", "federated", NEW_JOB})
    void bundlePassesItsAudit(String id) throws IOException {
        Path bundle = assay.folder().resolve(id).resolve("audit.zip");

        assertThat(Audit.check(BundleFile.read(bundle), null).checked().commitments())
                .isPositive();
    }

    @ParameterizedTest
    @CsvSource({
        "ended, 1, 1",
        "deleted, 1, 1",
        "mid-round, 1, 2",
        "unfunded, 1, 2",
        "federated, 1, 2",
        NEW_JOB + ", 2, 1"
    })
    void jobKeepsTheProtocolThatItStartedUnderAndARunningOneIsCarriedOverOnce(String id, int protocol, int runs)
            throws IOException {
        assertThat(result(id).path("protocol").asInt()).isEqualTo(protocol);
        assertThat(BundleFile.read(assay.folder().resolve(id).resolve("audit.zip"))
                        .histories())
                .hasSize(runs);
    }

    @Test
    void runningPredictionEndsWithTheOutputOfAnUndisturbedOne() throws IOException {
        assertThat(request.path("state").asText()).isEqualTo("COMPLETED");
        assertThat(request.path("requestHash")).isEqualTo(before("request").path("requestHash"));
        assertThat(request.path("convictions")).isEmpty();
        assertThat(sum(request.at("/ledger/paid")))
                .isPositive()
                .isEqualTo(REWARD - request.at("/ledger/refunded").asLong());
        assertThat(assay.folder().resolve("labels.csv"))
                .hasSameBinaryContentAs(assay.folder().resolve("before/labels.csv"));
    }

    @Test
    void releasedClientStartsAJobOnTheDataThatWasPackedAndTheJoinedHostTrainsIt() throws IOException {
        String weights = RealCluster.hash(before("ended"));

        assertThat(clientOutput).contains(NEW_JOB + " has the weights " + weights);
        assertThat(result(NEW_JOB).at("/stored/dataset"))
                .isNotEmpty()
                .isEqualTo(before("ended").at("/stored/dataset"));
        assertThat(result(NEW_JOB).at("/ledger/paid").fieldNames()).toIterable().containsExactly("lab");
    }

    @Test
    void ledgerGoesOnFromItsEntriesAndTheJoinedHostWithdrawsAllThatItEverEarned() throws Exception {
        Map<String, Long> earned = new TreeMap<>();
        assertThat(before("balance").at("/hosts/lab").asLong()).isPositive();
        for (JsonNode paid : List.of(
                before("balance").path("hosts"),
                result("mid-round").at("/ledger/paid"),
                result("unfunded").at("/ledger/paid"),
                result(NEW_JOB).at("/ledger/paid"),
                request.at("/ledger/paid"))) {
            paid.properties()
                    .forEach(host -> earned.merge(host.getKey(), host.getValue().asLong(), Long::sum));
        }

        JsonNode balance = assay.run("credits", "balance", "--json").json();

        assertThat(balance.path("hosts").properties())
                .hasSameSizeAs(earned.entrySet())
                .allSatisfy(host -> assertThat(host.getValue().asLong()).isEqualTo(earned.get(host.getKey())));
        assertThat(balance.path("escrow")).isEmpty();
        assertThat(balance.path("owner").asLong()).isEqualTo(ISSUED - sum(balance.path("hosts")));
        assertThat(assay.run("credits", "statement").out())
                .startsWith(Files.readString(assay.folder().resolve("before/statement.csv")));
        assertThat(Command.run(asLab(assay.command("credits", "withdraw", "--json")))
                        .json()
                        .at("/withdrawal/credits")
                        .asLong())
                .isEqualTo(earned.get("lab"));
    }

    private static void upgrade(Path fixture) throws Exception {
        tar("--extract", "--no-same-owner", "--file", fixture.toAbsolutePath().toString());
        // The port that the host knows may be another home's on this machine.
        String gateway = cluster.up("--hosts", 2).path("gateway").asText();
        lab = Service.start(
                asLab(assay.command("host", "--gateway", gateway, "--dataset", "digits=digits.csv")), assay.folder());
    }

    /** The example client, as the release compiled it, with today's jars. */
    private static ProcessBuilder releasedClient(String job, String out) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = "client.jar" + File.pathSeparator + assay.root().resolve("cli/target/assay.jar");
        return assay.command()
                .command(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        "com.example.client.Train",
                        job,
                        out);
    }

    private static void tar(String... arguments) throws Exception {
        Command.Outcome tar = Command.run(assay.command()
                .command(Stream.concat(Stream.of("tar"), Stream.of(arguments)).toList()));
        assertThat(tar.status()).as(tar.err()).isZero();
    }

    private static JsonNode before(String name) throws IOException {
        return Json.MAPPER.readTree(
                assay.folder().resolve("before").resolve(name + ".json").toFile());
    }

    private static JsonNode result(String id) throws IOException {
        return Json.MAPPER.readTree(
                assay.folder().resolve(id).resolve("result.json").toFile());
    }

    private static long sum(JsonNode creditsByHost) {
        return creditsByHost.valueStream().mapToLong(JsonNode::asLong).sum();
    }
}
