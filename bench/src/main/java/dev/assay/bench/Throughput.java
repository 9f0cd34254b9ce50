package dev.assay.bench;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.assay.compute.model.Engines;
import dev.assay.crypto.Identity;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Executor;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.work.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** One host's rows per second in each executor, commitments included, against a plain PyTorch process. */
@CommandLine.Command(name = "throughput", description = "Compare one host's rows per second with bare PyTorch's.")
final class Throughput implements Callable<Integer> {
    private static final String BARE = "bare PyTorch";

    /** The turns are as many as fit in about a minute. */
    private enum Reference {
        mlp(11),
        cnn(3);

        private final int turns;

        Reference(int turns) {
            this.turns = turns;
        }
    }

    private interface Trainer {
        void train(int steps) throws IOException;
    }

    @Parameters(index = "0", paramLabel = "FASHION_MNIST_DIR")
    private Path data = Path.of("");

    @Option(names = "--python", description = "An interpreter with PyTorch (default: python3).")
    private String python = "python3";

    @Option(names = "--model", paramLabel = "mlp|cnn", description = "Default: both.")
    private List<Reference> models = List.of(Reference.values());

    @Option(names = "--executor", paramLabel = "djl|pytorch", description = "Default: both.")
    private List<String> executors = List.of("djl", "pytorch");

    private final Path root = Path.of(System.getProperty("assay.root", "."));

    @Override
    public Integer call() throws IOException {
        System.setProperty("assay.python", python);
        Engines engines = Engines.installed(Numerics.DEFAULT);
        Path scratch = Files.createTempDirectory("assay-throughput");
        try (Dataset dataset = DatasetReader.read(data, new DataSpec("", null, null), scratch)) {
            Vault vault = new Vault(new DirectoryStore(scratch.resolve("store")), Identity.generate());
            System.out.println("| Model | Trainer | Rows/s | Against bare PyTorch | CPU ms per step | By CPU time |");
            System.out.println("| --- | --- | --- | --- | --- | --- |");
            for (Reference model : models) {
                compare(model, dataset, engines, vault, scratch.resolve("shelf"));
            }
        } finally {
            engines.release();
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return 0;
    }

    private void compare(Reference model, Dataset dataset, Engines engines, Vault vault, Path shelf)
            throws IOException {
        Path file = root.resolve("bench/jobs/fashion-" + model + ".yaml");
        JobSpec job = JobParser.parse(new YAMLMapper().readTree(file.toFile()));
        Manifest manifest = Manifest.open(vault, Packer.pack(dataset, job.shards(), Partition.IID, vault));
        Batching batching =
                new Batching(manifest.shardRows().get(0), job.training().batchSize());
        int segments = job.verify().segments();
        try (BareTrainer bare = new BareTrainer(python, root, model.name(), data)) {
            Map<String, Trainer> trainers = new LinkedHashMap<>();
            trainers.put(BARE, steps -> bare.train((int) batching.rowsBefore(steps)));
            for (String executor : executors) {
                Recipe recipe = recipe(job, model, engines.executor(executor), manifest.schema());
                ShardTrainer host = new ShardTrainer(engines, recipe, manifest, vault, shelf);
                trainers.put(executor, steps -> host.trainRound(steps, segments));
            }
            print(model, batching, alternate(trainers, batching.batches(), model.turns));
        }
    }

    private Recipe recipe(JobSpec job, Reference model, Executor executor, Schema schema) {
        Map<String, Object> definition = executor.name().equals("djl")
                ? job.model()
                : executor.inline(Map.of("file", model + ".py"), root.resolve("bench/models")::resolve);
        JobSpec.Training training = job.training();
        ModelSpec spec = schema.modelSpec(definition, training.optimizer());
        int batchSize = training.batchSize();
        return new Recipe(
                executor.name(), spec, batchSize, List.of(batchSize), training.learningRate(), training.seed());
    }

    private static Map<String, List<Stopwatch.Reading>> alternate(Map<String, Trainer> trainers, int steps, int turns)
            throws IOException {
        for (Trainer trainer : trainers.values()) {
            trainer.train(steps / 4);
        }
        Map<String, List<Stopwatch.Reading>> readings = new LinkedHashMap<>();
        for (int turn = 0; turn < turns; turn++) {
            for (Map.Entry<String, Trainer> trainer : trainers.entrySet()) {
                Stopwatch watch = new Stopwatch();
                trainer.getValue().train(steps);
                readings.computeIfAbsent(trainer.getKey(), name -> new ArrayList<>())
                        .add(watch.read());
            }
        }
        return readings;
    }

    private static void print(Reference model, Batching batching, Map<String, List<Stopwatch.Reading>> readings) {
        List<Stopwatch.Reading> bare = Objects.requireNonNull(readings.get(BARE));
        readings.forEach((trainer, turns) -> {
            double wall = median(turns, Stopwatch.Reading::wallSeconds);
            double cpu = median(turns, Stopwatch.Reading::cpuSeconds);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %s | %,.0f | %.2f | %.2f | %.2f |%n",
                    model,
                    trainer,
                    batching.rows() / wall,
                    median(bare, Stopwatch.Reading::wallSeconds) / wall,
                    1000 * cpu / batching.batches(),
                    median(bare, Stopwatch.Reading::cpuSeconds) / cpu);
        });
    }

    private static double median(List<Stopwatch.Reading> turns, ToDoubleFunction<Stopwatch.Reading> clock) {
        return Quantiles.median().compute(turns.stream().mapToDouble(clock).toArray());
    }
}
