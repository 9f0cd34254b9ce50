package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.assay.audit.Bundle;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.InputEncoder;
import dev.assay.executor.Batch;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Drill;
import dev.assay.host.Host;
import dev.assay.orchestration.activity.HostActivities.CalibrateTask;
import dev.assay.orchestration.activity.HostActivities.SurveyTask;
import dev.assay.orchestration.activity.HostActivities.Surveyed;
import dev.assay.orchestration.activity.OwnerActivities;
import dev.assay.site.ResidentData;
import dev.assay.site.Survey;
import dev.assay.store.Vault;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.work.Calibration;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The digits, dealt to sites in turn. Every fourth row is kept from them all, to measure each model on the same rows. */
class SitesTest extends ProtocolTest {
    private static final String MODEL =
            "'model': {'layers': [{'linear': 64}, 'relu', {'linear': 10}]}, 'training': {'rounds': 12, 'stepsPerRound': 40, 'batchSize': 16, 'optimizer': {'learningRate': 0.02, 'momentum': 0.9}}";
    private static final TestCluster.Tampering HONEST = (honest, identity) -> honest;

    /** Training is deterministic, so the first test to need this trains the pooled table for all. */
    private static volatile double pooledAccuracy;

    private List<String> header;
    private List<String> rows;
    private List<String> unseen;

    @BeforeEach
    void readDigits() throws IOException {
        List<String> lines = Files.readAllLines(cluster.folder.resolve("digits.csv"));
        header = lines.subList(0, 1);
        rows = IntStream.range(1, lines.size())
                .filter(line -> line % 4 > 0)
                .mapToObj(lines::get)
                .toList();
        unseen = IntStream.range(1, lines.size())
                .filter(line -> line % 4 == 0)
                .mapToObj(lines::get)
                .toList();
    }

    @Test
    void threeUnlikeSitesComeWithinTwoPointsOfThePooledTableAndNoRowLeavesThem() throws Exception {
        cluster.site("a", write("a", header, slice(0, 3)), null, HONEST);
        cluster.site("b", write("b", reversed(header), reversed(slice(1, 3))), null, HONEST);
        cluster.site(
                "c",
                write(
                        "c",
                        header,
                        slice(2, 3).stream().filter(row -> !row.endsWith(",7")).toList()),
                null,
                HONEST);
        Set<String> outsiders = ConcurrentHashMap.newKeySet();
        cluster.host("outsider", null, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Calibration calibrate(CalibrateTask task) {
                outsiders.add(task.lease().job().id());
                return super.calibrate(task);
            }
        });

        JobEntry job = start(MODEL);

        JobStatus result = cluster.result(job);

        assertThat(outsiders).isEmpty();
        assertThat(result.verification().verified()).isFalse();
        assertThat(result.tradeOffs().get(0)).contains("unverified", "self-reported");
        assertThat(result.federation().sites())
                .hasSize(3)
                .allSatisfy(site -> assertThat(site.testLoss()).isPositive());
        assertThat(result.rounds())
                .flatMap(RoundStatus::sites)
                .hasSize(36)
                .allSatisfy(score ->
                        assertThat(score.trainLoss() * score.validationLoss()).isPositive());
        assertThat(accuracy(result)).isGreaterThan(pooledAccuracy() - 0.02);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneOfFiveSitesCannotSpoilTheModel(boolean boasts) throws Exception {
        for (int site = 1; site < 5; site++) {
            cluster.site("site" + site, write("site" + site, header, slice(site, 5)), null, HONEST);
        }
        Path own = write("liar", header, slice(0, 5));
        cluster.site("liar", own, Drill.SIGNFLIP, (honest, identity) -> new Forwarding(honest) {
            @Override
            public Surveyed survey(SurveyTask task) {
                Survey truth = new ResidentData(Map.of("digits", own), folder)
                        .survey(task.lease().job(), task.data());
                Survey told = boasts ? boast(truth) : truth;
                return new Surveyed(
                        new Vault(cluster.store, identity).seal(Json.bytes(told), task.owner(), Purpose.SURVEY));
            }
        });

        JobStatus result = cluster.result(start(MODEL));

        Federation.Site liar = result.federation().sites().get(0);
        assertThat(liar.countedRows())
                .isLessThanOrEqualTo(2 * result.federation().sites().get(1).rows() + 2);
        assertThat(liar.rows() > liar.countedRows()).isEqualTo(boasts);
        assertThat(accuracy(result)).isGreaterThan(pooledAccuracy() - 0.02);
    }

    @Test
    void nothingInTheStoreOrTheHistoryHoldsARowEvenWithTheOwnersKey() throws Exception {
        List<String> marked = IntStream.range(0, 200)
                .mapToObj(row -> (7_310_000 + 37 * row) + ","
                        + (row % 25 == 0 ? "patient" + row : row % 2 == 0 ? "common" : "usual") + "," + row % 2)
                .toList();
        for (String name : List.of("a", "b")) {
            cluster.site(name, write(name, List.of("secret,who,digit"), marked), null, HONEST);
        }
        JobEntry job = start("'model': {'layers': [{'linear': 2}]}, 'training': {'rounds': 2}");
        Bundle bundle = cluster.bundle(job);
        assertThat(bundle.result().path("state").asText()).isEqualTo("COMPLETED");

        List<String> texts = new ArrayList<>();
        bundle.histories().forEach(history -> texts.add(history.toString()));
        texts.addAll(surveys(bundle));
        texts.add(new String(cluster.vault.open(cluster.result(job).stored().dataset(), Purpose.DATASET), UTF_8));
        try (Stream<Path> files = Files.list(cluster.folder.resolve("store"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                texts.add(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        String all = String.join("\n", texts);

        assertThat(all).as("what is meant to be told").contains("secret", "common");
        assertThat(all).doesNotContain("patient");
        assertThat(marked)
                .noneMatch(row -> Pattern.compile("\\b" + row.split(",", -1)[0] + "\\b")
                        .matcher(all)
                        .find());
        assertThat(Manifest.open(cluster.vault, cluster.result(job).stored().dataset())
                        .entries())
                .isEmpty();
    }

    @Test
    void schemaMismatchIsRefusedNamingHostAndColumnUnlessTheHostIsLeftOut() throws Exception {
        cluster.site("a", write("a", header, slice(0, 3)), null, HONEST);
        cluster.site("b", write("b", header, slice(1, 3)), null, HONEST);
        cluster.site(
                "odd",
                write("odd", List.of(header.get(0).replace("pixel_3_4", "shoe_size")), slice(2, 3)),
                null,
                HONEST);

        JobStatus refused = cluster.result(start(MODEL));
        JobStatus chosen = cluster.result(start(MODEL.replace("12", "1") + ", 'hosts': {'only': ['a', 'b']}"));

        assertThat(refused.state()).isEqualTo(JobState.FAILED);
        assertThat(refused.error()).contains("odd").containsAnyOf("pixel_3_4", "shoe_size");
        assertThat(refused.round()).isZero();
        assertThat(chosen.federation().sites()).map(site -> site.host().value()).containsExactly("a", "b");
    }

    @Test
    void siteThatDropsOutIsLeftOutAndComesBackAndWhenAllStopTheJobFails() throws Exception {
        JobEntry job = start(MODEL.replace("12", "5000")
                + ", 'hosts': {'min': 2}, 'timeouts': {'site': '2s', 'heartbeat': '3s'}, 'sync': {'quorum': 1}");
        cluster.awaitStatus(
                job,
                status -> status.state() == JobState.AWAITING_HOSTS
                        && !Events.of(status).all(Event.AwaitingSites.class).isEmpty());
        Host first = cluster.site("a", write("a", header, slice(0, 2)), null, HONEST);
        Path own = write("b", header, slice(1, 2));
        Host second = cluster.site("b", own, null, HONEST);
        awaitRoundOf(job, 2);

        second.close();
        awaitRoundOf(job, 1);
        second = cluster.site("b", own, null, HONEST);
        awaitRoundOf(job, 2);
        first.close();
        second.close();

        JobStatus result = cluster.result(job);
        assertThat(result.state()).isEqualTo(JobState.FAILED);
        assertThat(result.error()).contains("all sites have stopped");
    }

    private void awaitRoundOf(JobEntry job, int sites) {
        cluster.awaitStatus(
                job,
                status -> status.round() > 0
                        && status.rounds().get(status.round() - 1).included().size() == sites);
    }

    private List<String> surveys(Bundle bundle) {
        List<String> surveys = bundle.histories().get(0).getEventsList().stream()
                .map(event -> event.getActivityTaskScheduledEventAttributes())
                .filter(call -> call.getActivityType().getName().equals("PrepareSites"))
                .flatMap(call -> Stream.of(Json.parse(
                        call.getInput().getPayloads(1).getData().toByteArray(), OwnerActivities.SiteSurvey[].class)))
                .map(site -> new String(cluster.vault.open(site.survey(), Purpose.SURVEY), UTF_8))
                .toList();
        assertThat(surveys).hasSize(2);
        return surveys;
    }

    private JobEntry start(String keys) throws IOException {
        return cluster.start(Json.MAPPER.readTree(
                ("{'data': {'resident': 'digits', 'label': 'digit'}, " + keys + "}").replace('\'', '"')));
    }

    private double pooledAccuracy() throws IOException {
        if (pooledAccuracy > 0) {
            return pooledAccuracy;
        }
        Path job = Files.writeString(
                cluster.folder.resolve("pooled.json"),
                ("{'data': {'path': 'pooled.csv', 'label': 'digit'}, 'shards': 1, 'verify': {'mode': 'none'}, " + MODEL
                                + "}")
                        .replace('\'', '"'));
        try (CheckedJob checked =
                new CheckedJob(new Home(cluster.folder), new JobFile(job), write("pooled", header, rows), false)) {
            List<String> honest = List.of("a", "site1");
            ObjectNode input = (ObjectNode) checked.pack(cluster.vault);
            input.putObject("hosts")
                    .putArray("only")
                    .add(cluster.hosts.names().stream()
                            .map(HostName::value)
                            .filter(honest::contains)
                            .findFirst()
                            .orElseThrow());
            pooledAccuracy = accuracy(cluster.result(cluster.start(input)));
            return pooledAccuracy;
        }
    }

    private double accuracy(JobStatus result) throws IOException {
        assertThat(result.state()).as(result.error()).isEqualTo(JobState.COMPLETED);
        Schema schema = Manifest.open(cluster.vault, result.stored().dataset()).schema();
        Tensors weights = Safetensors.decode(cluster.vault.open(result.stored().weights(), Purpose.WEIGHTS));
        ModelSpec spec = schema.modelSpec(
                Map.of("layers", List.of(Map.of("linear", 64), "relu", Map.of("linear", 10))),
                new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 1));
        List<Batch> batches = new ArrayList<>();
        new InputEncoder(schema.encoding(), schema.inputShape())
                .table(write("unseen", header, unseen), ReadingOptions.DETECTED, inputs -> {
                    String row = unseen.get(batches.size());
                    batches.add(new Batch(
                            Tensor.ofFloats(List.of(1, inputs.elements()), inputs.toFloats()),
                            Tensor.ofLongs(List.of(1), schema.classes().indexOf(row.substring(row.length() - 1)))));
                });
        try (Model model = Engines.installed(Numerics.DEFAULT).executor("djl").open(spec, Numerics.DEFAULT)) {
            return model.evaluate(weights, batches.iterator()).accuracy();
        }
    }

    private List<String> slice(int site, int sites) {
        return IntStream.range(0, rows.size())
                .filter(row -> row % sites == site)
                .mapToObj(rows::get)
                .toList();
    }

    private static List<String> reversed(List<String> lines) {
        return lines.stream()
                .map(line -> String.join(",", Lists.reverse(List.of(line.split(",", -1)))))
                .toList();
    }

    private Path write(String name, List<String> first, List<String> lines) throws IOException {
        return Files.write(
                folder.resolve(name + ".csv"),
                Stream.concat(first.stream(), lines.stream()).toList());
    }

    /** As if the site had a hundred times as many rows like its own. */
    private static Survey boast(Survey survey) {
        String json =
                new String(Json.bytes(survey), UTF_8).replaceAll("(?<rows>\"(trainingRows|count)\":\\d+)", "${rows}00");
        return Survey.parse(json.getBytes(UTF_8));
    }
}
