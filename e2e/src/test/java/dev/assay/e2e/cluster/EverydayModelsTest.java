package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.audit.Recomputation;
import dev.assay.audit.RunHistory;
import dev.assay.client.export.OnnxExport;
import dev.assay.client.job.PredictionFiles;
import dev.assay.client.job.Requests;
import dev.assay.compute.model.Engines;
import dev.assay.compute.prediction.RequestPacker;
import dev.assay.executor.Numerics;
import dev.assay.executor.pytorch.RealPyTorch;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.ReadingOptions;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.RoundStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/** Holds what a model is measured and exported as against scikit-learn and ONNX Runtime. */
class EverydayModelsTest extends ProtocolTest {
    private static final String SHORT =
            "training: {rounds: 1, stepsPerRound: 20, batchSize: 8}\nshards: 1\nverify: {mode: none}\n";

    private final Random random = new Random(5);

    @Test
    void balancedWeightsFindARareClassAsScikitLearnDoes() throws Exception {
        cluster.honest("a");
        for (String name : List.of("train", "validation", "test")) {
            write(name + ".csv", "a,b,c,y", 4_000, () -> {
                int rare = random.nextInt(20) == 0 ? 1 : 0;
                return (random.nextGaussian() + 1.6 * rare) + "," + (random.nextGaussian() - rare) + ","
                        + random.nextGaussian() + "," + rare;
            });
        }
        String job = """
                data: {path: train.csv, label: y, validation: validation.csv, test: test.csv}
                model: {layers: [{linear: 2}]}
                training: {rounds: 3, keep: best, monitor: auc, schedule: cosine, classWeights: %s}
                """;

        JobEntry started = cluster.startYaml(job.formatted("balanced"));
        JobStatus weighted = cluster.cleanResult(started);
        JobStatus plain = cluster.result(cluster.startYaml(job.formatted("")));

        JsonNode theirs = Tools.ask(cluster.folder, "logistic", "train.csv", "test.csv", predict(weighted, "test.csv"));
        var tested = (Metrics.Classification) weighted.test().metrics();
        assertThat(tested.perClass().get(1).recall())
                .isCloseTo(theirs.path("recall").asDouble(), within(0.05));
        assertThat(tested.auc())
                .isCloseTo(theirs.path("auc").asDouble(), within(0.02))
                .isCloseTo(theirs.path("ourAuc").asDouble(), within(1e-5));
        assertThat(tested.macroF1()).isCloseTo(theirs.path("ourF1").asDouble(), within(1e-9));
        assertThat(((Metrics.Classification) plain.test().metrics())
                        .perClass()
                        .get(1)
                        .recall())
                .isLessThan(0.5);
        assertThat(weighted.metrics().figures().get("auc"))
                .isEqualTo(weighted.rounds().stream()
                        .map(RoundStatus::monitored)
                        .max(Double::compare)
                        .orElseThrow());
        new Recomputation(cluster.bundle(started), Engines.installed(Numerics.DEFAULT), line -> {})
                .fromFiles(cluster.folder.resolve("train.csv"));
        System.err.println("Balanced weights: " + tested.perClass().get(1) + ", AUC " + tested.auc()
                + "; scikit-learn: " + theirs);
    }

    @Test
    void onnxRuntimeAgreesWithPredictionsOnRawRows() throws Exception {
        cluster.honest("a");
        writeShop("shop.csv", "red", "Green", "dark blue", "");
        writeShop("new.csv", "RED", "green", "Dark Blue", "pink", "NA");
        Tools.ask(cluster.folder, "pictures", "pictures.npz");
        String table = "data: {path: shop.csv, types: {floor: category}, label: ";
        List<Object> arguments = new ArrayList<>(List.of("onnx"));
        for (String job : List.of(
                table
                        + "kind}\nmodel: {layers: [{linear: 8}, batchNorm, gelu, {dropout: 0.2}, {linear: {units: 5, bias: false}}, layerNorm, tanh, {linear: 2}]}",
                table + "price}\nmodel: {layers: [{linear: 8}, sigmoid, {linear: 1}]}",
                "data: {path: pictures.npz}\nmodel: {layers: [{conv2d: {filters: 4, kernel: 3, padding: 1}}, batchNorm, relu, {maxPool: 2},"
                        + " {avgPool: {kernel: 3, stride: 1, padding: 1}}, layerNorm, flatten, {linear: 3}]}")) {
            JobStatus result = cluster.result(cluster.startYaml(job + "\n" + SHORT));
            String data = job.contains("npz") ? "pictures.npz" : "new.csv";
            arguments.addAll(List.of(export(result), data, predict(result, data)));
        }

        JsonNode differences = Tools.ask(cluster.folder, arguments.toArray());

        System.err.println("ONNX Runtime differs by " + differences);
        assertThat(differences).hasSize(3).allMatch(difference -> difference.asDouble() < 1e-4);
    }

    @Test
    @ResourceLock(Resources.SYSTEM_PROPERTIES)
    void pytorchModelIsWeighedMonitoredByItsOwnFigureAndExported() throws Exception {
        var unusedOnceInstalled = RealPyTorch.python();
        cluster.honest("a");
        writeShop("shop.csv", "red", "green", "");
        Files.writeString(cluster.folder.resolve("model.py"), """
                from torch import nn

                class Net(nn.Module):
                    def __init__(self, inputs, classes):
                        super().__init__()
                        self.first, self.last = nn.Linear(inputs, 8), nn.Linear(8, classes)
                        self.attend = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)

                    def forward(self, rows):
                        return self.last(self.attend(self.first(rows).view(rows.size(0), 2, 4)).flatten(1))

                def build(input_shape, classes):
                    return Net(input_shape[0], classes)

                def metrics(outputs, labels):
                    return {"saysFirst": (outputs.argmax(1) == 0).float().mean()}
                """);

        JobStatus result = cluster.result(cluster.startYaml("""
                data: {path: shop.csv, label: kind}
                model: {executor: pytorch, file: model.py}
                training: {rounds: 1, stepsPerRound: 30, monitor: saysFirst, classWeights: {dear: 0}}
                shards: 1
                verify: {mode: none}
                """));

        assertThat(result.rounds().get(0).monitored()).as(Json.pretty(result)).isEqualTo(1);
        JsonNode differences =
                Tools.ask(cluster.folder, "onnx", export(result), "shop.csv", predict(result, "shop.csv"));
        assertThat(differences).hasSize(1).allMatch(difference -> difference.asDouble() < 1e-4);
    }

    @Test
    void modelThatKeepsItsEncodingPredictsAsBeforeOnOtherData() throws Exception {
        cluster.honest("a");
        writeShop("shop.csv", "red", "green", "blue");
        write(
                "later.csv",
                "size,colour,member,floor,kind,price",
                60,
                () -> (40 + random.nextInt(9)) + ",red,True,1,dear," + random.nextDouble());
        String job = "data: {path: %s, label: price}\nmodel: {layers: [{linear: 8}, relu, {linear: 1}], weights: %s}\n";
        JobStatus first = cluster.result(cluster.startYaml(job.formatted("shop.csv", "null") + SHORT));
        String idle = "training: {rounds: 1, optimizer: {learningRate: 1e-30}}\nshards: 1";

        JobStatus second = cluster.cleanResult(
                cluster.startYaml(job.formatted("later.csv", "{job: test-1, keepEncoding: true}") + idle));

        assertThat(predict(second, "shop.csv")).hasSameTextualContentAs(predict(first, "shop.csv"));
        assertThatThrownBy(() -> cluster.startYaml(job.formatted("later.csv", "{job: test-1}") + idle))
                .hasMessageContaining("keepEncoding: true");
    }

    /** With booleans and gaps as pandas writes them. */
    private void writeShop(String name, String... colours) throws IOException {
        write(
                name,
                "size,colour,member,floor,kind,price",
                200,
                () -> String.join(
                        ",",
                        pick("", "1.5", "20", "33.25", "7"),
                        pick(colours),
                        pick("True", "False", ""),
                        pick("1", "2", ""),
                        pick("cheap", "dear"),
                        Double.toString(100 + 9 * random.nextGaussian())));
    }

    private String pick(String... values) {
        return values[random.nextInt(values.length)];
    }

    private void write(String name, String header, int rows, Supplier<String> row) throws IOException {
        Files.write(
                cluster.folder.resolve(name),
                Stream.concat(Stream.of(header), Stream.generate(row).limit(rows))
                        .toList());
    }

    private Path export(JobStatus job) throws IOException {
        return Files.write(
                folder.resolve(job.id() + ".onnx"),
                OnnxExport.of(cluster.handle(job)).file().toByteArray());
    }

    private Path predict(JobStatus job, String data) throws Exception {
        JobSpec spec = RunHistory.job(
                RunHistory.all(cluster.bundle(cluster.handle(job).entry()).histories()));
        var trained = new RequestPacker.Trained(
                spec,
                new Weights(job.stored().weights(), job.weightsSha256()),
                job.stored().dataset());
        var input = new RequestPacker.Input(cluster.folder.resolve(data), ReadingOptions.DETECTED, false, 4_000);
        JobEntry request = Requests.start(
                cluster.client,
                job.id(),
                Json.MAPPER.valueToTree(
                        Map.of("agree", 1, "packed", RequestPacker.pack(cluster.vault, trained, input))));
        RequestStatus result = Requests.awaitEnd(cluster.connection.requests(), request, status -> {})
                .result();
        Path file = folder.resolve(job.id() + ".csv");
        new PredictionFiles(file).write(cluster.vault, result.output());
        return file;
    }
}
