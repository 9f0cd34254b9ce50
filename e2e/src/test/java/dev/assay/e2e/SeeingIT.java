package dev.assay.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.client.Assay;
import dev.assay.client.AssayException;
import dev.assay.client.Job;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One job with a cheat and a crash, as each of its users sees it. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SeeingIT {
    private static final String ID = "<img src=x onerror=alert(1)> [a](b) \"1\"";
    private static final String CLASS = "<b>0</b>&lt;";
    private static final String JOB = RealCluster.JOB.replace("shards: 3", "shards: 4")
            + "hosts: {min: 4}\ntimeouts: {heartbeat: 4s, late: 10m}\npay: {creditsPerTflop: 100000}\n";

    private static RealCluster cluster;
    private static JobStatus result;
    private static String waitingMetrics;
    private static String waitingDetails;
    private static final List<JobStatus> SEEN = new ArrayList<>();

    @BeforeAll
    static void runTheJob() throws Exception {
        cluster = new RealCluster();
        Path data = cluster.assay.folder().resolve("digits.csv");
        Files.writeString(data, Files.readString(data).replaceAll("(?m),0$", "," + CLASS));
        cluster.up("--hosts", 2, "--drill", "lazy,crash", "--metrics");
        assertThat(cluster.assay.run("credits", "add", 1000).status()).isZero();
        try (Assay assay = Assay.connect(cluster.assay.home())) {
            Job job = assay.submit(cluster.job(JOB), ID);
            cluster.awaitStatus(ID, status -> status.path("state").asText().equals("AWAITING_FUNDS"));
            assertThat(cluster.assay.run("report", ID, "--out", "waiting.html").status())
                    .isZero();
            waitingMetrics = metrics("coordinator");
            waitingDetails = details();
            assertThat(job.deposit(1000)).isEqualTo(1000);
            result = job.follow(SEEN::add);
            job.save(cluster.assay.folder().resolve("out"));
        }
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Test
    void reportDrawsItsChartsWithNoErrorAndNoRequest(@TempDir Path profile) {
        Path page = cluster.assay.folder().resolve("out/report.html");
        try (Browser browser = new Browser(profile)) {
            browser.open(page);

            assertThat(browser.all(".chart polyline"))
                    .hasSize(5)
                    .allSatisfy(line -> assertThat(line.getRect().getWidth()).isGreaterThan(200));
            assertThat(browser.all("#learning circle")).hasSize(3 * result.round());
            assertThat(browser.all(".lane")).hasSize(5);
            for (String drawn : List.of(
                    "drill-crash'] .timed-out",
                    "drill-lazy'] .convicted path",
                    "host-1'] .training",
                    "host-2'] .replaying")) {
                assertThat(browser.all(".lane[aria-label$='" + drawn))
                        .as(drawn)
                        .anyMatch(shape -> shape.getRect().getWidth() > 0);
            }
            assertThat(browser.all(".lane .reassigned"))
                    .hasSize(result.reassignments())
                    .isNotEmpty();
            assertThat(browser.all(".matrix tbody td")).hasSize(100);
            assertThat(browser.text("#verdicts")).contains("drill-lazy is convicted", "DIFFERS", "76.32%");
            assertThat(browser.text("#costs")).contains("Estimate and outcome", "Paid to host-1", "Refunded");
            assertThat(browser.text("h1")).startsWith(ID);
            assertThat(browser.text(".matrix tbody")).contains(CLASS);
            browser.preferColours("light");
            String light = browser.all("body").get(0).getCssValue("background-color");
            browser.preferColours("dark");
            assertThat(browser.all("body").get(0).getCssValue("background-color"))
                    .isNotEqualTo(light);
            requireQuiet(browser, page);

            Path waiting = cluster.assay.folder().resolve("waiting.html");
            browser.open(waiting);
            assertThat(browser.text("header")).contains("AWAITING_FUNDS", "assay credits deposit");
            assertThat(browser.all(".lane")).hasSize(5);
            requireQuiet(browser, waiting);
        }
    }

    @Test
    void temporalShowsASummaryLiveDetailsAndWhatEachActivityIsFor() throws Exception {
        JsonNode events =
                cluster.temporal("workflow", "show", "--workflow-id", ID).json().path("events");

        assertThat(new String(events.at("/0/userMetadata/summary/data").binaryValue(), UTF_8))
                .contains("Trains `digits`");
        assertThat(events.valueStream().filter(event -> event.has("activityTaskScheduledEventAttributes")))
                .isNotEmpty()
                .allMatch(event -> event.has("userMetadata"));
        assertThat(waitingDetails).contains("**AWAITING_FUNDS**", "more credits");
        List<String> notes = result.notes().stream().map(note -> note.text()).toList();
        assertThat(notes).anyMatch(note -> note.startsWith("drill-crash lost its task"));
        assertThat(details())
                .contains("**COMPLETED**, 3 of 3 rounds", "Convicted: `drill-lazy`")
                .containsSubsequence(notes.subList(Math.max(0, notes.size() - 5), notes.size()));
    }

    @Test
    void coordinatorAndHostsServeMetrics() throws Exception {
        assertThat(waitingMetrics)
                .contains(
                        "assay_jobs{state=\"awaiting_funds\"} 1.0",
                        "assay_job_rounds_planned{id=\"" + ID.replace("\"", "\\\"") + "\"} 3.0");
        assertThat(metrics("coordinator"))
                .contains(
                        "assay_cluster_reachable 1.0",
                        "assay_hosts{state=\"banned\"} 1.0",
                        "assay_task_duration_seconds_count{outcome=\"done\",task=\"Ban\"} 1",
                        "jvm_memory_used_bytes");
        assertThat(metrics("host-1"))
                .contains("assay_host_state{state=\"idle\"} 1.0", "outcome=\"done\",task=\"Train\"")
                .containsPattern("assay_host_transferred_bytes_total\\{direction=\"sent\"} [1-9]");
    }

    @Test
    void doctorNamesTheHostThatDied() throws Exception {
        JsonNode doctor = cluster.assay
                .run("doctor", "--json", "--python", "no-such-python")
                .json();

        Map<String, String> checks = doctor.path("checks")
                .valueStream()
                .collect(Collectors.toMap(
                        check -> check.path("name").asText(),
                        check -> check.path("status").asText() + ": "
                                + check.path("detail").asText()));
        assertThat(checks.get("djl")).startsWith("ok");
        assertThat(checks.get("temporal")).startsWith("ok");
        assertThat(checks.get("pytorch")).startsWith("missing").contains("--python");
        assertThat(checks.get("cluster")).startsWith("missing: drill-crash died");
    }

    @Test
    void clientFollowsFindsAndRefuses() throws Exception {
        assertThat(SEEN).hasSizeGreaterThan(1).endsWith(result);
        try (Assay assay = Assay.connect(cluster.assay.home())) {
            assertThat(assay.job(ID).await()).isEqualTo(result);
            assertThat(assay.job(ID).stop()).isFalse();
            assertThatThrownBy(() -> assay.submit(cluster.job(JOB + "shard: 1")))
                    .isInstanceOfSatisfying(
                            AssayException.class,
                            e -> assertThat(e.isBadInput()).isTrue())
                    .hasMessageContaining("Did you mean 'shards'?");
        }
        assertThatThrownBy(() -> Assay.connect(cluster.assay.folder().resolve("no-home")))
                .hasMessageContaining("assay up");
    }

    private static void requireQuiet(Browser browser, Path page) {
        assertThat(browser.console()).isEmpty();
        assertThat(browser.requests())
                .filteredOn(address -> !address.startsWith("data:"))
                .containsExactly(page.toUri().toString());
    }

    private static String details() throws Exception {
        return cluster.temporal("workflow", "metadata", "--workflow-id", ID)
                .json()
                .at("/queryResult/0/currentDetails")
                .asText();
    }

    private static String metrics(String process) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(cluster.process(process).path("metrics").asText()))
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
