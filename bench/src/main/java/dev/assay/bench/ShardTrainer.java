package dev.assay.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.assay.compute.model.Engines;
import dev.assay.compute.model.Rows;
import dev.assay.compute.model.SegmentRunner;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.Tensors;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Trains a job's first shard round after round, as a host does between its download and its upload. */
final class ShardTrainer {
    private final Engines engines;
    private final Recipe recipe;
    private final Rows rows;
    private final Path shelf;
    private Tensors weights;
    private int round;

    ShardTrainer(Engines engines, Recipe recipe, Manifest manifest, Vault vault, Path shelf) {
        this.engines = engines;
        this.recipe = recipe;

        this.rows = Rows.of(manifest.shards().get(0), new ChunkCache(vault));
        this.shelf = shelf;
        try (Model model = engines.open(recipe)) {
            this.weights = model.initialWeights(recipe.seed());
        }
    }

    void trainRound(int steps, int segments) throws IOException {
        round++;
        ShardRound work = new ShardRound(round, 0, steps, segments, recipe, Sha256.of(new byte[0]));
        List<SegmentRange> whole = List.of(work.whole());
        Checkpoint start = Checkpoint.fresh(weights);
        MoreFiles.deleteDirectoryContents(Files.createDirectories(shelf), RecursiveDeleteOption.ALLOW_INSECURE);
        try (Model model = engines.open(recipe)) {

            weights = new SegmentRunner(model, work, rows)
                    .run(whole, List.of(start), (boundary, state) -> {
                        if (boundary.index() < segments) {
                            save(boundary, state);
                        }
                        return true;
                    })
                    .end()
                    .weights();
        }
        Boundary unused = Checkpoints.boundary(0, start, 0);
    }

    private void save(Boundary boundary, Checkpoint state) {
        try {
            Checkpoints.write(state, shelf.resolve(boundary.index() + ".safetensors"));
            Files.write(shelf.resolve(boundary.index() + ".json"), Json.bytes(boundary));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
