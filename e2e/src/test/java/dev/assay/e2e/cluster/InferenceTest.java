package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.activities.host.Conditions;
import dev.assay.activities.registry.EndedRequest;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.audit.AuditException;
import dev.assay.audit.Bundle;
import dev.assay.audit.RequestAudit;
import dev.assay.audit.RequestAuditResult;
import dev.assay.audit.RunHistory;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.job.PredictionFiles;
import dev.assay.client.job.Requests;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.Cleanup;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Calibrator;
import dev.assay.compute.model.Engines;
import dev.assay.compute.prediction.PackedRequest;
import dev.assay.compute.prediction.PartReferee;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.host.Policy;
import dev.assay.orchestration.inference.InferenceJob;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.Events;
import dev.assay.workflow.archive.ArchivedJob;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.inference.PartResult;
import dev.assay.workflow.inference.PartWork;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.ReadingOptions;
import io.temporal.client.WorkflowStub;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class InferenceTest extends ProtocolTest {
    private static final Engines PLAIN = Engines.installed(Numerics.DEFAULT);
    private static final HostName A = new HostName("a");
    private static final HostName B = new HostName("b");
    private static final int ROWS = 1_797;

    @Test
    void testImagesGiveTheJobsAccuracyAndALiarIsBannedAndUnpaid() throws Exception {
        Path images = digitsAsIdx();
        JobFile file = new JobFile(
                Files.writeString(
                        cluster.folder.resolve("idx.yaml"),
                        "{data: {path: idx}, model: {layers: [flatten, {linear: 10}]}, training: {rounds: 1}, shards: 1, verify: {mode: none}}"));
        cluster.honest("a");
        ArchivedJob job;
        try (CheckedJob checked = new CheckedJob(new Home(cluster.folder), file, file.dataPath(), false)) {
            job = Jobs.awaitEnd(cluster.jobs, cluster.start(checked.pack(cluster.vault)));
        }
        cluster.drill("b", Drill.ONESEGMENT);
        LedgerClient treasury = funded();
        Sealed packed = RequestPacker.pack(
                cluster.vault,
                Requests.model(cluster.jobs, job),
                new RequestPacker.Input(images, ReadingOptions.DETECTED, false, 110));

        JobEntry request = start(packed, "'reward': 600, 'hosts': {'min': 2}");
        RequestStatus result = end(request);

        assertThat(result.accuracy()).isEqualTo(job.result().accuracy()).isGreaterThan(0.5);
        assertThat(result.parts()).isEqualTo(3);
        assertThat(table(result)).hasSize(298).first().asString().startsWith("row,label,score,score_0,");
        assertThat(result.convictions()).extracting(RequestStatus.Liar::host).containsExactly(B);
        assertThat(cluster.hosts.standing(B).orElseThrow().ban()).contains(result.id());
        assertThat(result.ledger().paid()).isEqualTo(Map.of(A, 600L));
        assertThat(treasury.books().balance(Accounts.host(A))).isEqualTo(600);

        JobEntry listed = archived(request);
        assertThat(cluster.jobs.all())
                .map(JobEntry::job)
                .containsExactly(job.result().key());
        assertThat(listed.ending().accuracy()).isEqualTo(result.accuracy());
        Cleanup.run(new Home(cluster.folder), cluster.client, cluster.vault, false);
        assertThat(RunHistory.calls(
                        RunHistory.all(
                                List.of(cluster.client.fetchHistory(result.id()).getHistory())),
                        "InspectResult"))
                .isNotEmpty()
                .noneMatch(call -> cluster.vault.has(
                        call.argument(0, PartResult.class).upload().blob()));
        assertThat(table(end(listed))).as("from the archive, after gc").hasSize(298);
        assertThat(audit(listed)
                        .afterComparing(folder.resolve("predictions.csv"))
                        .outputCompared())
                .isTrue();
    }

    @Test
    void refereeFindsAModelThatVariesFromBuildToBuildOrFromCallToCall() throws Exception {
        Sealed packed = digits(false, ROWS);
        AtomicInteger builds = new AtomicInteger();

        assertThat(repeats(packed, () -> () -> 1)).isTrue();
        assertThat(repeats(packed, () -> {
                    int build = builds.incrementAndGet();
                    return () -> build;
                }))
                .isFalse();
        assertThat(repeats(packed, () -> new AtomicInteger()::incrementAndGet)).isFalse();
    }

    /** Whether the referee's result repeats, with a model that scales its outputs so and passed calibration all the same. */
    private boolean repeats(Sealed packed, Supplier<DoubleSupplier> factors) {
        Calibrator steady = new Calibrator(PLAIN);
        PartReferee referee = new PartReferee(cluster.vault, Inventive.engines(factors), steady);
        Sha256 profile = steady.calibrate(
                        PackedRequest.open(cluster.vault, packed).computation())
                .profile();
        PartWork work = new PartWork(packed, 0, 0, profile);
        return referee.repeats(work, referee.recompute(work).sha256());
    }

    @Test
    void matchingHostsShareTheRewardAndNeitherAHungHostNorGarbageHoldsThemUp() throws Exception {
        cluster.honest("a", "b");
        cluster.drill("hung", Drill.HANG);
        cluster.drill("garbage", Drill.GARBAGE);
        funded();

        RequestStatus result = end(start(digits(false, 600), "'reward': 101, 'hosts': {'min': 4}"));

        assertThat(result.ledger().settlement()).isEqualTo(new Settlement(101, Map.of(A, 50L, B, 50L), 1));
        assertThat(result.refereedParts()).isZero();
        assertThat(result.convictions()).isEmpty();
        assertThat(table(result).stream().skip(1).map(line -> Integer.valueOf(line.substring(0, line.indexOf(',')))))
                .isSorted()
                .hasSize(ROWS);
        await().atMost(Duration.ofMinutes(1)).until(() -> cluster.isFree("hung"));
    }

    @Test
    void lazyHostsThatMatchEachOtherAreBothConvicted() throws Exception {
        cluster.drill("a", Drill.LAZY);
        cluster.drill("b", Drill.LAZY);

        RequestStatus result = end(start(digits(false, null), "'hosts': {'min': 2}"));

        assertThat(result.convictions()).extracting(RequestStatus.Liar::host).containsExactlyInAnyOrder(A, B);
        assertThat(table(result).stream()
                        .skip(1)
                        .map(line -> line.substring(line.indexOf(',')))
                        .distinct())
                .hasSizeGreaterThan(ROWS / 2);
    }

    @Test
    void rivalsAndOtherProfilesDoNotFillARequestAndATerminationRefundsIt() throws Exception {
        cluster.host("a", new Policy(null, new Conditions(Long.MAX_VALUE, 0, List.of(B)), 0, false, null), PLAIN);
        LedgerClient treasury = funded();
        JobEntry entry = start(digits(false, null), "'reward': 10, 'hosts': {'min': 2}");
        cluster.honest("b");
        cluster.host("odd", Inventive.engines(1.000001f));
        InferenceJob request =
                cluster.client.newWorkflowStub(InferenceJob.class, entry.job().id());

        await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> new Events(request.status().notes()),
                        events -> events.refusals().get("odd") == Objection.Cause.OTHER_PROFILE
                                && (events.refusals().get("a") == Objection.Cause.RIVALRY
                                        || events.all(Event.RivalLeft.class).contains(new Event.RivalLeft(A, B))));
        assertThat(requests().all())
                .map(listed -> requests().status(listed).state())
                .containsExactly(RequestStatus.State.AWAITING_HOSTS);
        assertThat(treasury.books().balance(Accounts.OWNER)).isEqualTo(990);

        WorkflowStub.fromTyped(request).terminate("enough");
        await().atMost(Duration.ofMinutes(1)).until(() -> treasury.books().balance(Accounts.OWNER) == 1_000);
        assertThat(treasury.books().escrows()).isEmpty();
        assertThat(end(archived(entry)).state()).isEqualTo(RequestStatus.State.FAILED);
        assertThat(cluster.hosts.standing(new HostName("odd")).orElseThrow().ban())
                .isNull();
    }

    @Test
    void filesFollowTheSeedHoweverTheInputIsSplit() throws Exception {
        cluster.close();
        cluster = new TestCluster(folder.resolve("files"), Inventive.engines(1));
        cluster.host("a", Inventive.engines(1));
        Path few = Files.write(
                folder.resolve("few.csv"),
                Files.readAllLines(cluster.folder.resolve("digits.csv")).subList(0, 4));

        JobEntry first = start(pack(few, true, null), "'seed': 7, 'agree': 1");
        RequestStatus whole = end(first);
        RequestStatus split = end(start(pack(few, true, 1), "'seed': 7, 'agree': 1"));
        RequestStatus other = end(start(pack(few, true, null), "'seed': 8, 'agree': 1"));

        assertThat(split.output().sha256())
                .isEqualTo(whole.output().sha256())
                .isNotEqualTo(other.output().sha256());
        Sealed packed = pack(few, true, null);
        assertThat(end(start(packed, "'agree': 1")).requestHash())
                .as("the same request once more")
                .isNotEqualTo(end(start(packed, "'agree': 1")).requestHash());
        new PredictionFiles(folder.resolve("made")).write(cluster.vault, whole.output());
        assertThat(folder.resolve("made").toFile().list())
                .containsExactlyInAnyOrder("000001.txt", "000002.txt", "000003.txt");
        assertThat(Files.readString(folder.resolve("made/000001.txt")))
                .contains("[0, 1, 2")
                .isNotEqualTo(Files.readString(folder.resolve("made/000002.txt")));

        RequestAuditResult account = audit(first);
        assertThat(account.afterComparing(folder.resolve("made")).outputCompared())
                .isTrue();
        Files.writeString(folder.resolve("made/000002.txt"), "other");
        assertThatThrownBy(() -> account.afterComparing(folder.resolve("made"))).isInstanceOf(AuditException.class);
    }

    @Test
    void badRequestIsRefusedWithItsWayOut() throws Exception {
        Sealed packed = digits(false, null);
        Map.of(
                        start(packed, "'agre': 3"),
                        "agree",
                        start(packed, "'reward': 5"),
                        "assay credits add 5",
                        start(packed, "'publish': true"),
                        "--store ipfs",
                        start(digits(true, ROWS), "'seed': 1"),
                        "Ask for its scores")
                .forEach((request, wayOut) -> {
                    EndedRequest ended = Requests.awaitEnd(requests(), request, status -> {});
                    assertThat(ended.result().error()).contains(wayOut);
                    assertThat(ended.wasRefused()).isTrue();
                });
    }

    private LedgerClient funded() {
        LedgerClient treasury = new LedgerClient(cluster.client, cluster.vault);
        treasury.issue(new Funding(1_000, "start"));
        return treasury;
    }

    private Sealed digits(boolean files, Integer partRows) throws IOException {
        return pack(cluster.folder.resolve("digits.csv"), files, partRows);
    }

    private Sealed pack(Path data, boolean files, Integer partRows) throws IOException {
        return pack(cluster, data, files, partRows);
    }

    /** With the test job's first weights, which predict as verifiably as trained ones. */
    static Sealed pack(TestCluster cluster, Path data, boolean files, Integer partRows) throws IOException {
        JobSpec job = JobParser.parse(cluster.input("{}"));
        ModelSpec spec = Manifest.open(cluster.vault, job.data().packed())
                .schema()
                .modelSpec(job.model(), job.training().optimizer());
        try (Model model = PLAIN.executor("djl").open(spec, Numerics.DEFAULT)) {
            byte[] bytes = Safetensors.encode(model.initialWeights(1));
            var trained = new RequestPacker.Trained(
                    job,
                    new Weights(cluster.vault.seal(bytes, Purpose.WEIGHTS), Sha256.of(bytes)),
                    job.data().packed());
            return RequestPacker.pack(
                    cluster.vault, trained, new RequestPacker.Input(data, ReadingOptions.DETECTED, files, partRows));
        }
    }

    private JobEntry start(Sealed packed, String keys) throws IOException {
        ObjectNode input = (ObjectNode) Json.MAPPER.readTree("{" + keys.replace('\'', '"') + "}");
        return Requests.start(cluster.client, "test", input.set("packed", Json.MAPPER.valueToTree(packed)));
    }

    private RequestDirectory requests() {
        return new RequestDirectory(cluster.client, cluster.vault);
    }

    private RequestStatus end(JobEntry request) {
        return audit(request).result();
    }

    /** However a request went, its evidence has to pass. */
    private RequestAuditResult audit(JobEntry request) {
        EndedRequest ended = Requests.awaitEnd(requests(), request, status -> {});
        return RequestAudit.check(Bundle.of(cluster.owner.publicIdentity(), ended.result(), ended.history()), null);
    }

    private JobEntry archived(JobEntry request) {
        return await().until(() -> requests().find(request.job().id()).orElseThrow(), entry -> entry.ending() != null);
    }

    private List<String> table(RequestStatus result) throws IOException {
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(RequestStatus.State.COMPLETED);
        Path file = folder.resolve("predictions.csv");
        new PredictionFiles(file).write(cluster.vault, result.output());
        return Files.readAllLines(file);
    }

    private Path digitsAsIdx() throws IOException {
        Path idx = Files.createDirectory(cluster.folder.resolve("idx"));
        List<String> lines = Files.readAllLines(cluster.folder.resolve("digits.csv"));
        int label = List.of(lines.get(0).split(",", -1)).indexOf("digit");
        for (var split : Map.of("train", lines.subList(1, 1_501), "t10k", lines.subList(1_501, lines.size()))
                .entrySet()) {
            int rows = split.getValue().size();
            ByteBuffer images = ByteBuffer.allocate(16 + 64 * rows)
                    .putInt(0x803)
                    .putInt(rows)
                    .putInt(8)
                    .putInt(8);
            ByteBuffer labels = ByteBuffer.allocate(8 + rows).putInt(0x801).putInt(rows);
            for (String line : split.getValue()) {
                String[] cells = line.split(",", -1);
                for (int i = 0; i < cells.length; i++) {
                    (i == label ? labels : images).put((byte) (Integer.parseInt(cells[i]) * (i == label ? 1 : 15)));
                }
            }
            Files.write(idx.resolve(split.getKey() + "-images-idx3-ubyte"), images.array());
            Files.write(idx.resolve(split.getKey() + "-labels-idx1-ubyte"), labels.array());
        }
        return idx;
    }
}
