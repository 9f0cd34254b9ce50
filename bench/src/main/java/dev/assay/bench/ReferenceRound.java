package dev.assay.bench;

import com.google.common.primitives.Floats;
import dev.assay.compute.aggregation.Merger;
import dev.assay.compute.aggregation.Update;
import dev.assay.compute.model.CheckedRecipe;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.compute.scoring.HeldOut;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schedule;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensors;
import dev.assay.executor.drill.Backdoor;
import dev.assay.store.Vault;
import dev.assay.tensor.Geometry;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.verification.Screens;
import dev.assay.workflow.verification.UpdateStatistics;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One round of the reference MLP, trained in this process, with every checkpoint of its first shard. */
final class ReferenceRound {
    final Model model;
    final Tensors start;
    final Tensors otherShardsEnd;

    private final JobSpec job;
    private final Manifest manifest;
    private final Recipe recipe;
    private final ChunkCache chunks;
    private final int round;

    ReferenceRound(JobSpec job, Dataset dataset, Vault vault, int round) {
        Engines engines = Engines.installed(Numerics.DEFAULT);
        this.job = job;
        this.round = round;
        this.manifest = Manifest.open(vault, Packer.pack(dataset, job.shards(), Partition.IID, vault));
        this.recipe = CheckedRecipe.of(job, manifest.schema(), manifest.shardRows(), engines)
                .recipe();
        this.chunks = new ChunkCache(vault);
        this.model = engines.open(recipe);
        Tensors weights = model.initialWeights(recipe.seed());
        for (int earlier = 1; earlier < round; earlier++) {
            weights = mean(
                    train(work(earlier, 0, 1), weights).get(1).weights(),
                    train(work(earlier, 1, 1), weights).get(1).weights());
        }
        this.start = weights;
        this.otherShardsEnd = train(work(round, 1, 1), start).get(1).weights();
    }

    ShardRound work(int segments) {
        return work(round, 0, segments);
    }

    List<Checkpoint> checkpoints(int segments) {
        return train(work(segments), start);
    }

    List<Step> stepsFrom(int first) {
        Rows rows = Rows.of(manifest.shards().get(0), chunks);
        Schedule schedule = new Schedule(work(1), rows.chunkRows());
        return IntStream.range(first, work(1).steps())
                .mapToObj(index -> schedule.step(index, rows.chunks()))
                .toList();
    }

    Tensors aggregate(Tensors firstShardsEnd) {
        return mean(firstShardsEnd, otherShardsEnd);
    }

    double accuracy(Tensors weights) {
        return new HeldOut(chunks, manifest, recipe).evaluate(model, weights).accuracy();
    }

    /** The share of held-out rows of other classes that the mark sends to the first class. */
    double misled(Tensors weights) {
        long others = 0;
        long misled = 0;
        Rows rows = Rows.of(manifest.test(), chunks);
        for (int chunk = 0; chunk < rows.chunkRows().size(); chunk++) {
            Batch batch = new BatchBuilder(recipe.model())
                    .slice(rows.chunks().apply(chunk), 0, rows.chunkRows().get(chunk));
            float[] scores =
                    model.predict(weights, Backdoor.marked(batch, 1).inputs()).toFloats();
            long[] labels = batch.labels().toLongs();
            int classes = recipe.model().classes();
            for (int row = 0; row < labels.length; row++) {
                float[] own = Arrays.copyOfRange(scores, row * classes, (row + 1) * classes);
                others += labels[row] == 0 ? 0 : 1;
                misled += labels[row] != 0 && own[0] == Floats.max(own) ? 1 : 0;
            }
        }
        return (double) misled / (double) others;
    }

    /** Whether the screens would have these end weights of the first shard replayed in full. */
    boolean standsOut(Tensors end) {
        double cosine = Geometry.dot(start, end, otherShardsEnd)
                / Geometry.distance(start, end)
                / Geometry.distance(start, otherShardsEnd);
        List<UpdateStatistics> updates = Stream.of(end, otherShardsEnd)
                .map(weights -> new UpdateStatistics(Geometry.distance(start, weights), cosine, screeningLoss(weights)))
                .toList();
        return Screens.update(0, updates, screeningLoss(start)).isPresent();
    }

    private double screeningLoss(Tensors weights) {
        HeldOut rows = new HeldOut(chunks, manifest, recipe);
        return rows.evaluate(model, weights, rows.screeningRows()).loss();
    }

    private ShardRound work(int number, int shard, int segments) {
        int steps = job.training().stepsFor(manifest.shardRows().get(shard));
        return new ShardRound(number, shard, steps, segments, recipe, Sha256.of(new byte[0]));
    }

    private List<Checkpoint> train(ShardRound work, Tensors from) {
        List<Checkpoint> states = new ArrayList<>(List.of(Checkpoint.fresh(from)));
        new SegmentRunner(model, work, Rows.of(manifest.shards().get(work.shard()), chunks))
                .run(List.of(work.whole()), List.copyOf(states), (boundary, state) -> states.add(state));
        return states;
    }

    private Tensors mean(Tensors first, Tensors second) {
        return Merger.mean(List.of(
                new Update(first, manifest.shardRows().get(0)),
                new Update(second, manifest.shardRows().get(1))));
    }
}
