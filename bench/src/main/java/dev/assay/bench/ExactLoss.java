package dev.assay.bench;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.client.home.Home;
import dev.assay.client.packing.CheckedJob;
import dev.assay.client.packing.JobFile;
import dev.assay.client.packing.SetOption;
import dev.assay.compute.aggregation.Merger;
import dev.assay.compute.aggregation.Update;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.KeptStates;
import dev.assay.compute.model.ModelFolders;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.executor.Tensors;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.spec.JobParser;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.work.ShardRound;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** Trains in this process, and both times from the same first weights, so that only the arithmetic and the draws differ. */
@CommandLine.Command(name = "exact-loss", description = "The held-out loss of a job's whole run, native and exact.")
final class ExactLoss implements Callable<Integer> {
    @CommandLine.Parameters(paramLabel = "JOB", arity = "1..*")
    private List<Path> files = List.of();

    @CommandLine.Option(names = "--set", paramLabel = "KEY=VALUE", description = "Overrides a key of each job.")
    private List<String> set = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        for (Path file : files) {
            Path home = Files.createTempDirectory("assay-exact");
            try (CheckedJob checked =
                    new CheckedJob(new Home(home), new JobFile(file, SetOption.each(set)), null, false)) {
                Vault vault = new Vault(new DirectoryStore(home.resolve("store")), Identity.generate());
                ObjectNode input = (ObjectNode) checked.pack(vault);
                JobSpec asItIs = JobParser.parse(input);
                input.withObjectProperty("training").put("numerics", "exact");
                compare(file, asItIs, JobParser.parse(input), vault);
            } finally {
                MoreFiles.deleteRecursively(home, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        }
        return 0;
    }

    private static void compare(Path file, JobSpec asItIs, JobSpec exact, Vault vault) {
        Engines engines = Engines.installed(Numerics.DEFAULT).with(ModelFolders.ofOwner(vault));
        Manifest manifest = Manifest.open(vault, requireNonNull(exact.data().packed()));
        ChunkCache chunks = new ChunkCache(vault);
        Tensors first = null;
        List<Double> losses = new ArrayList<>();
        for (JobSpec job : List.of(asItIs, exact)) {
            engines.provision(job.executor(), job.model(), System.err::println);
            CheckedRecipe checked = CheckedRecipe.of(job, manifest.schema(), manifest.shardRows(), engines);
            try (Model model = engines.open(checked.recipe())) {
                first = first == null ? model.initialWeights(job.training().seed()) : first;
                Tensors last = train(model, job, checked, manifest, chunks, first);
                losses.add(new HeldOut(chunks, manifest, checked.recipe())
                        .evaluate(model, last)
                        .loss());
            }
            engines.release();
        }
        System.out.printf(
                Locale.ROOT,
                "%s: native %.5f, exact %.5f, %+.2f%%%n",
                file,
                losses.get(0),
                losses.get(1),
                100 * (losses.get(1) / losses.get(0) - 1));
    }

    private static Tensors train(
            Model model, JobSpec job, CheckedRecipe checked, Manifest manifest, ChunkCache chunks, Tensors first) {
        Checkpoint state = Checkpoint.fresh(first);
        Map<Integer, Tensors> kept = new HashMap<>();
        for (int round = 1; round <= job.training().rounds(); round++) {
            List<Update> updates = new ArrayList<>();
            for (int shard = 0; shard < job.shards(); shard++) {
                int rows = manifest.shardRows().get(shard);
                var work = new ShardRound(
                        round, shard, job.training().stepsFor(rows), 1, checked.recipe(), Sha256.of(new byte[0]));
                Checkpoint start = KeptStates.resume(state.weights(), kept.getOrDefault(shard, Tensors.EMPTY));
                Checkpoint end = new SegmentRunner(
                                model, work, Rows.of(manifest.shards().get(shard), chunks))
                        .run(List.of(work.whole()), List.of(start), (boundary, reached) -> true)
                        .end();
                kept.put(shard, work.keepsState() ? end.optimizer() : Tensors.EMPTY);
                updates.add(new Update(end.weights(), rows));
            }
            state = Merger.merge(job.aggregate(), Set.copyOf(checked.model().buffers()), state, updates);
        }
        return state.weights();
    }
}
