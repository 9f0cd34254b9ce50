package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.activities.host.Conditions;
import dev.assay.activities.registry.EndedRequest;
import dev.assay.activities.registry.RequestDirectory;
import dev.assay.audit.Audit;
import dev.assay.audit.Bundle;
import dev.assay.audit.BundleFile;
import dev.assay.audit.RequestAudit;
import dev.assay.bench.Command;
import dev.assay.client.home.Home;
import dev.assay.client.job.Jobs;
import dev.assay.client.job.OutputFolder;
import dev.assay.client.job.PredictionFiles;
import dev.assay.client.job.Requests;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.Cleanup;
import dev.assay.client.packing.JobFile;
import dev.assay.compute.model.Engines;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Manifest;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Numerics;
import dev.assay.executor.drill.Drill;
import dev.assay.executor.pytorch.PyTorchExecutor;
import dev.assay.executor.pytorch.RealPyTorch;
import dev.assay.host.Policy;
import dev.assay.store.KeyedBlob;
import dev.assay.store.MeteredStore;
import dev.assay.store.folder.FolderListing;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/** Models with files. Each host has a Python of its own, which takes seconds to start, so each test covers much. */
@Timeout(value = 8, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ResourceLock(value = Resources.SYSTEM_PROPERTIES, mode = ResourceAccessMode.READ)
class FineTuningTest extends ProtocolTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath();

    private final String python = RealPyTorch.python().toString();

    @Test
    void aTinyModelIsTunedBesideACheatAndItsBaseMovesOnceAndItWritesText() throws Exception {
        Path base = cluster.folder.resolve("tiny");
        python(ROOT.resolve("executors/pytorch/src/test/python/tiny.py"), base);
        Path rows = Files.createDirectory(cluster.folder.resolve("rows"));
        List<String> lines = IntStream.range(0, 48)
                .mapToObj(row -> "{\"text\": \"" + "abcdefgh".charAt(row % 8) + (row % 2 == 0 ? " yes" : " no") + "\"}")
                .toList();
        Files.write(rows.resolve("train.jsonl"), lines);
        Files.write(rows.resolve("validation.jsonl"), lines.subList(0, 8));
        cluster.drill("a", Drill.LAZY);
        cluster.honest("b");
        ObjectNode input = pack("""
                data: {path: rows}
                model: {executor: huggingface, base: tiny, lora: {r: 2, dropout: 0.1}, maxNewTokens: 2}
                training: {rounds: 2, stepsPerRound: 20, microBatchSize: 5, optimizer: {learningRate: 0.02}}
                hosts: {min: 2}
                timeouts: {late: 10m}
                """);

        JobEntry job = cluster.start(input);
        JobStatus first = cluster.cleanResult(job, "a");
        MeteredStore traffic = cluster.part("b", MeteredStore.class);
        Set<BlobRef> pieces = pieces(input);
        long before = traffic.received();
        input.withObjectProperty("hosts").put("min", 1);
        input.withObjectProperty("training").put("rounds", 1);
        JobStatus second = cluster.cleanResult(cluster.start(input));

        assertThat(first.loss()).isLessThan(first.rounds().get(0).loss());
        assertThat(second.weightsSha256()).isEqualTo(first.rounds().get(0).weightsSha256());
        assertThat(traffic.received() - before)
                .isLessThan(pieces.stream().mapToLong(BlobRef::size).sum());

        Cleanup.run(new Home(cluster.folder), cluster.client, cluster.vault, false);
        assertThat(pieces).allMatch(cluster.vault::has);
        Path out = Files.createDirectory(cluster.folder.resolve("out"));
        new OutputFolder(out).writeModel(cluster.vault, cluster.bundle(job).histories(), first);
        String said = python(ROOT.resolve("bench/bare_peft.py"), rows, "--base", base, "--adapter", out);
        assertThat(Json.MAPPER.readTree(said).path("loss").asDouble())
                .as("by plain peft")
                .isCloseTo(first.loss(), within(first.loss() / 10_000));
        Path prompts = Files.write(cluster.folder.resolve("prompts.txt"), List.of("a", "b"));
        assertThat(predict(job, prompts)).containsExactly("row,text", "1,\"yes\"", "2,\"no\"");
    }

    @Test
    void aRealBaseFromTheHubLearnsToClassifyAndComesWithItsFiles() throws Exception {
        Files.write(
                cluster.folder.resolve("rows.csv"),
                Stream.concat(
                                Stream.of("review,label"),
                                IntStream.range(0, 20)
                                        .mapToObj(row ->
                                                row % 2 == 0 ? "\"Lovely, and warm\",good" : "A dreadful noise,bad"))
                        .toList());
        cluster.honest("a");
        JobEntry job = cluster.start(pack("""
                data: {path: rows.csv}
                model: {executor: huggingface, base: sentence-transformers/all-MiniLM-L6-v2, task: textClassification, lora: {}}
                training: {rounds: 1, stepsPerRound: 10, batchSize: 4, optimizer: {learningRate: 0.002}}
                shards: 1
                """));
        Bundle bundle = cluster.bundle(job);
        JobStatus result = Audit.check(bundle, null).result();
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(JobState.COMPLETED);
        Path out = Files.createDirectory(cluster.folder.resolve("out"));
        Files.writeString(out.resolve("README.md"), "mine");

        new OutputFolder(out).writeModel(cluster.vault, bundle.histories(), result);

        assertThat(result.accuracy()).isEqualTo(1);
        assertThat(result.loss()).isLessThan(0.5);
        assertThat(Sha256.of(Files.readAllBytes(out.resolve("adapter_model.safetensors"))))
                .isEqualTo(result.weightsSha256());
        assertThat(out.resolve("README.md")).hasContent("mine");
        assertThat(out.resolve("model-card.md"))
                .content()
                .contains(
                        "base_model: \"sentence-transformers/all-MiniLM-L6-v2\"",
                        "\"assurance\" : \"sampled\"",
                        Manifest.open(cluster.vault, result.stored().dataset())
                                .sha256()
                                .hex());
    }

    @Test
    void aProjectOnRecordsLeavesNoRowWeightOrLineOfCodeReadableEvenWhenItFails() throws Exception {
        Path project = Files.createDirectories(cluster.folder.resolve("src/parts"));
        String secretLine = "assert 'marzipan' not in row['text']";
        Files.writeString(project.resolve("features.py"), """
                def features(row):
                    return [float(row['text'].count(vowel)) for vowel in 'ae']
                def refuse(row):
                    %s
                """.formatted(secretLine));
        Files.writeString(project.resolveSibling("train.py"), """
                import torch
                from parts.features import features, refuse
                def build(classes): return torch.nn.Linear(2, classes)
                def collate(rows, training):
                    return torch.tensor([features(row) for row in rows]), torch.tensor([row['label'] for row in rows])
                def metrics(outputs, labels): refuse({'text': 'marzipan'})
                """);
        Files.write(
                project.resolveSibling("rows.jsonl"),
                IntStream.range(0, 40)
                        .mapToObj(row -> "{\"text\": \"the confidential wording "
                                + "ae".substring(row % 2, row % 2 + 1).repeat(5) + "\", \"kind\": " + row % 2 + "}")
                        .toList());
        cluster.honest("a");
        cluster.host(
                "small",
                new Policy(null, Conditions.NONE, 1 << 20, false, null, 10, 0),
                Engines.installed(Numerics.DEFAULT));
        ObjectNode input = pack("""
                data: {path: src/rows.jsonl, label: kind}
                model: {executor: pytorch, project: src, file: src/train.py}
                training: {rounds: 1, batchSize: 4}
                shards: 1
                """);

        Bundle bundle = cluster.bundle(cluster.start(input));

        JobStatus result = Audit.check(bundle, null).result();
        assertThat(result.accuracy()).as(Json.pretty(result)).isEqualTo(1);
        assertThat(TestCluster.notes(result)).contains("parts/features.py:4 in refuse: AssertionError");
        assertThat(TestCluster.notes(result)).containsPattern("small.* --model-cache-size allows 10");
        await().untilAsserted(() -> assertThat(cluster.folder.resolve("a/models"))
                .isDirectoryRecursivelyContaining("glob:**/train.py")
                .isDirectoryNotContaining(kept -> Files.exists(kept.resolve(FileExecutor.SAMPLES_FILE))));
        assertThat(listing(input, "project").content().files()).containsOnlyKeys("train.py", "parts/features.py");
        byte[] weights = cluster.vault.open(result.stored().weights(), Purpose.WEIGHTS);
        Map<String, byte[]> secrets = Map.of(
                "a line that failed", secretLine.getBytes(UTF_8),
                "another line", "def build(classes)".getBytes(UTF_8),
                "a row", "confidential wording".getBytes(UTF_8),
                "weights", Arrays.copyOfRange(weights, weights.length - 16, weights.length));
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        bundle.histories().forEach(history -> all.writeBytes(history.toByteArray()));
        try (ZipInputStream zip =
                        new ZipInputStream(new ByteArrayInputStream(BundleFile.write(bundle, cluster.owner)));
                Stream<Path> store = Files.walk(cluster.folder.resolve("store"))) {
            while (zip.getNextEntry() != null) {
                zip.transferTo(all);
            }
            for (Path blob : store.filter(Files::isRegularFile).toList()) {
                Files.copy(blob, all);
            }
        }
        assertThat(Leaks.in(all.toByteArray(), secrets)).isEmpty();
        // The search does see what the first release wrote: gzip in Base64, and that in Base64 again.
        Object released = new PyTorchExecutor().inline(Map.of("file", "train.py"), project::resolveSibling);
        assertThat(Leaks.in(Base64.getEncoder().encode(Json.bytes(released)), secrets))
                .containsExactly("another line");
    }

    private ObjectNode pack(String job) throws IOException {
        JobFile file = new JobFile(Files.writeString(cluster.folder.resolve("job.yaml"), job));
        try (CheckedJob checked = new CheckedJob(new Home(cluster.folder), file, null, false)) {
            return (ObjectNode) checked.pack(cluster.vault);
        }
    }

    private FolderListing listing(JsonNode input, String role) {
        Sealed sealed =
                PackedFolder.in(JobParser.parse(input).model()).get(role).listing();
        return FolderListing.open(cluster.vault, cluster.vault.unlock(sealed, Purpose.FILES));
    }

    private Set<BlobRef> pieces(JsonNode input) {
        return listing(input, "base").allPieces().map(KeyedBlob::blob).collect(Collectors.toSet());
    }

    private List<String> predict(JobEntry job, Path rows) throws IOException {
        Sealed packed = RequestPacker.pack(
                cluster.vault,
                Requests.model(cluster.jobs, Jobs.awaitEnd(cluster.jobs, job)),
                new RequestPacker.Input(rows, ReadingOptions.DETECTED, false, null));
        ObjectNode input = Json.MAPPER.createObjectNode().set("packed", Json.MAPPER.valueToTree(packed));
        RequestDirectory requests = new RequestDirectory(cluster.client, cluster.vault);
        EndedRequest ended = Requests.awaitEnd(requests, Requests.start(cluster.client, "test", input), status -> {});
        RequestStatus result = RequestAudit.check(
                        Bundle.of(cluster.owner.publicIdentity(), ended.result(), ended.history()), null)
                .result();
        assertThat(result.state()).as(Json.pretty(result)).isEqualTo(RequestStatus.State.COMPLETED);
        Path file = folder.resolve("texts.csv");
        new PredictionFiles(file).write(cluster.vault, result.output());
        return Files.readAllLines(file);
    }

    private String python(Object... arguments) throws IOException, InterruptedException {
        ProcessBuilder program = new ProcessBuilder(Stream.concat(Stream.of(python, "-B"), Stream.of(arguments))
                .map(Object::toString)
                .toList());
        program.environment().putAll(Map.of("HF_HUB_DISABLE_TELEMETRY", "1", "HF_HUB_OFFLINE", "1"));
        Command.Outcome outcome = Command.run(program);
        assertThat(outcome.status()).as(outcome.err()).isZero();
        return outcome.out();
    }
}
