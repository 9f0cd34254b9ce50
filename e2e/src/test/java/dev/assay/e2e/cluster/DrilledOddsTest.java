package dev.assay.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.cli.command.DemoJob;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.sketch.Sketcher;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Packer;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Cheat;
import dev.assay.executor.drill.Drill;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.verification.LieBound;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded draws against the drills that sabotage a real model. By the even draw alone, one false segment is caught in ten. */
class DrilledOddsTest {
    private static final int SEGMENTS = 20;
    private static final int DRAWS = 200;

    @ParameterizedTest
    @CsvSource({"BACKDOOR, sgd", "BACKDOOR, adam", "OPTIMIZER, adam"})
    void saboteurIsCaughtByMoreThanThreeDrawsInFour(Drill drill, String optimizer, @TempDir Path folder)
            throws Exception {
        DemoJob.unpack(folder);
        JobSpec job = JobParser.parse(Json.MAPPER.readTree(
                ("{'data': {'path': 'digits.csv', 'label': 'digit'}, 'model': {'layers': [{'linear': 32}, 'relu', {'linear': 10}]},"
                                + " 'training': {'batchSize': 16, 'optimizer': {'type': '" + optimizer
                                + "', 'learningRate': 0.003" + (optimizer.equals("sgd") ? ", 'momentum': 0.9" : "")
                                + "}}}")
                        .replace('\'', '"')));
        Engines engines = Engines.installed(Numerics.DEFAULT);
        Vault vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
        try (Dataset dataset = DatasetReader.read(folder.resolve("digits.csv"), job.data(), folder)) {
            Manifest manifest = Manifest.open(vault, Packer.pack(dataset, 1, Partition.IID, vault));
            Recipe recipe = CheckedRecipe.of(job, manifest.schema(), manifest.shardRows(), engines)
                    .recipe();
            ShardRound work = new ShardRound(2, 0, 200, SEGMENTS, recipe, Sha256.of(new byte[0]));
            Rows rows = Rows.of(manifest.shards().get(0), new ChunkCache(vault));
            try (Model model = engines.open(recipe)) {
                Tensors start = train(
                                model,
                                new ShardRound(1, 0, 1_000, 1, recipe, work.profile()),
                                rows,
                                model.initialWeights(0))
                        .get(1)
                        .weights();
                List<Checkpoint> states =
                        train(new Cheat(drill, new Random(0)).trainer(model, 10, 2, SEGMENTS), work, rows, start);
                List<Integer> lies = IntStream.range(0, SEGMENTS)
                        .filter(at -> !new SegmentRunner(model, work, rows)
                                .run(
                                        List.of(new SegmentRange(at, at + 1)),
                                        List.of(states.get(at)),
                                        (end, state) -> true)
                                .end()
                                .equals(states.get(at + 1)))
                        .boxed()
                        .toList();

                assertThat(IntStream.range(0, DRAWS)
                                .filter(number -> !Collections.disjoint(lies, draw(number, work, states)))
                                .count())
                        .as("false segments %s", lies)
                        .isGreaterThan(DRAWS * 3 / 4);
            }
        }
    }

    private static List<Checkpoint> train(Model model, ShardRound work, Rows rows, Tensors start) {
        List<Checkpoint> states = new ArrayList<>(List.of(Checkpoint.fresh(start)));
        new SegmentRunner(model, work, rows)
                .run(List.of(work.whole()), List.copyOf(states), (end, state) -> states.add(state));
        return states;
    }

    private static List<Integer> draw(int number, ShardRound work, List<Checkpoint> states) {
        var signature =
                new Signature(Statement.of("draw").number(number).sha256().hex().repeat(2));
        Draw even = Draw.of(signature, new Verify(Verify.Mode.SAMPLE, SEGMENTS, 2, 1, 1), SEGMENTS);
        Sketcher sketcher = new Sketcher(work, even.sketchSeed());
        SegmentSizes sizes = sketcher.measure(IntStream.rangeClosed(0, SEGMENTS)
                        .mapToObj(at -> sketcher.sketch(at, states.get(at)))
                        .toList())
                .orElseThrow();
        return new LieBound(2, sizes, work.recipe().model().optimizer())
                .draw(even)
                .segments();
    }
}
