package dev.assay.owner;

import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.training.Pulse;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.work.Recipe;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Scores weights on the rows that no host has seen. */
public final class HeldOut {
    /** The rows that an update is screened on. */
    static final int SCREENING_ROWS = 256;

    private static final int MOST_ROWS_IN_A_BATCH = 256;
    // A sequence model has a score for each class at each position, which for 256 rows can be gigabytes.
    private static final long MOST_OUTPUTS_IN_A_BATCH = 1 << 24;

    private final ChunkCache chunks;
    private final Manifest manifest;
    private final ModelSpec spec;
    private final int mostRows;

    public HeldOut(ChunkCache chunks, Manifest manifest, Recipe recipe) {
        // Scoring keeps no activations, so it has room for several times the rows that training has.
        this.mostRows = (int) Math.min(MOST_ROWS_IN_A_BATCH, 4L * recipe.batchSize());
        this.chunks = chunks;
        this.manifest = manifest;
        this.spec = recipe.model();
    }

    /** The loss and the hits on all rows. */
    public Evaluation evaluate(Model model, Tensors weights) {
        return evaluate(model, weights, Long.MAX_VALUE);
    }

    /** The same on the first rows only. */
    Evaluation evaluate(Model model, Tensors weights, long firstRows) {
        Evaluation total = Evaluation.NONE;
        long left = firstRows;
        for (Manifest.Entry entry : manifest.test()) {
            int rows = (int) Math.min(entry.rows(), left);
            if (rows == 0) {
                break;
            }
            total = total.plus(model.evaluate(weights, batches(entry, rows).iterator()));
            left -= rows;
        }
        return total;
    }

    /** How long a round's scores will take: all rows for the aggregate, and the first for each update and the start. */
    double secondsPerRound(Model model, Tensors weights, int shards) {
        Batch batch = spec.madeUpBatch(batchRows(), new Random(0));
        long best = Long.MAX_VALUE;
        for (int trial = 0; trial < 2; trial++) {
            long started = System.nanoTime();
            try {
                var unused = model.evaluate(weights, List.of(batch).iterator());
            } catch (ModelException e) {
                // These rows are made up, and an estimate is no reason to refuse a job.
                return 0;
            }
            best = Math.min(best, System.nanoTime() - started);
        }
        long rows = manifest.test().stream().mapToLong(Manifest.Entry::rows).sum();
        return (double) (rows + (shards + 1) * Math.min(rows, SCREENING_ROWS)) / batch.rows() * (double) best / 1e9;
    }

    /** The full metrics, which take every one of the model's outputs. */
    public Metrics measure(Model model, Tensors weights) {
        if (spec.classes() == 0) {
            Residuals residuals = new Residuals();
            predictAll(model, weights, (outputs, labels) -> residuals.add(outputs, labels.toFloats()));
            return residuals.metrics(manifest.schema().targetScale());
        }
        Confusion confusion = new Confusion(spec.classes());
        predictAll(model, weights, (outputs, labels) -> confusion.add(outputs, labels.toLongs()));
        return confusion.metrics();
    }

    private void predictAll(Model model, Tensors weights, BiConsumer<float[], Tensor> tally) {
        for (Manifest.Entry entry : manifest.test()) {
            batches(entry, entry.rows()).forEachOrdered(batch -> {
                Tensor outputs = model.predict(weights, batch.inputs());
                if (outputs.type() != DataType.F32 || outputs.elements() != batch.rows() * outputsPerRow()) {
                    throw new ModelException("its output for " + batch.rows() + " rows is " + outputs + ", and not "
                            + outputsPerRow() + " real numbers for each row");
                }
                tally.accept(outputs.toFloats(), batch.labels());
            });
        }
    }

    private Stream<Batch> batches(Manifest.Entry entry, int rows) {
        int size = batchRows();
        BatchBuilder builder = new BatchBuilder(spec);
        Chunk chunk = chunk(entry);
        return IntStream.iterate(0, from -> from < rows, from -> from + size).mapToObj(from -> {
            Pulse.throwIfInterrupted();
            return builder.slice(chunk, from, Math.min(rows, from + size));
        });
    }

    private int batchRows() {
        return (int) Math.max(1, Math.min(mostRows, MOST_OUTPUTS_IN_A_BATCH / outputsPerRow()));
    }

    private long outputsPerRow() {
        return (long) spec.labelShape().stream().reduce(1, Math::multiplyExact) * Math.max(1, spec.classes());
    }

    private Chunk chunk(Manifest.Entry entry) {
        try {
            return chunks.get(entry.chunk());
        } catch (BadBlobException e) {
            throw Holdings.dataLost(e);
        }
    }
}
