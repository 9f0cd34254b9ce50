package dev.assay.compute.scoring;

import com.google.common.collect.Iterators;
import dev.assay.compute.Interrupts;
import dev.assay.compute.JobFailedException;
import dev.assay.compute.model.Rows;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.Evaluation;
import dev.assay.executor.FileExecutor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Records;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.work.Recipe;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Scores weights on some rows: those that no host has seen, or on a site its own. */
public final class HeldOut {
    private static final int SCREENING_ROWS = 256;
    private static final int SAMPLED_ROWS = 512;
    private static final int SAMPLED_CHUNKS = 16;

    private static final int MOST_ROWS_IN_A_BATCH = 256;
    // A sequence model has a score for each class at each position, which for 256 rows can be gigabytes.
    private static final long MOST_OUTPUTS_IN_A_BATCH = 1 << 24;

    private final Rows rows;
    private final double targetScale;
    private final Recipe recipe;
    private final ModelSpec spec;
    private final int mostRows;

    /** For the owner's own rows. */
    public HeldOut(ChunkCache chunks, Manifest manifest, Recipe recipe) {
        this(Rows.of(manifest.test(), chunks), manifest.schema().targetScale(), recipe);
    }

    /** The scale takes a regression's errors back to the target's units. */
    public HeldOut(Rows rows, double targetScale, Recipe recipe) {
        // Scoring keeps no activations, so it has room for several times the rows that training has.
        this.mostRows = (int) Math.min(MOST_ROWS_IN_A_BATCH, 4L * recipe.batchSize());
        this.rows = rows;
        this.targetScale = targetScale;
        this.recipe = recipe;
        this.spec = recipe.model();
    }

    /** The rows that an update is screened on. A pretrained model trains on few in a round, and takes long over each. */
    public int screeningRows() {
        return isPretrained(recipe) ? Math.min(SCREENING_ROWS, recipe.batchSize()) : SCREENING_ROWS;
    }

    /** The same few training rows in every round, from across the shards. */
    public static HeldOut sampleOfTraining(ChunkCache chunks, Manifest manifest, Recipe recipe) {
        int wanted = isPretrained(recipe) ? Math.min(SAMPLED_ROWS, recipe.batchSize()) : SAMPLED_ROWS;
        List<Manifest.Entry> all =
                manifest.shards().stream().flatMap(List::stream).toList();
        int count = Math.min(all.size(), isPretrained(recipe) ? 2 : SAMPLED_CHUNKS);
        List<Manifest.Entry> sample = IntStream.range(0, count)
                .mapToObj(index -> all.get((int) ((long) index * all.size() / count)))
                .map(entry -> new Manifest.Entry(entry.chunk(), Math.min(entry.rows(), Math.max(1, wanted / count))))
                .toList();
        return new HeldOut(Rows.of(sample, chunks), manifest.schema().targetScale(), recipe);
    }

    /** How weights do on the owner's test split, if there is one. */
    public static @Nullable ModelScore test(
            ChunkCache chunks, Manifest manifest, Recipe recipe, Model model, Tensors weights) {
        if (manifest.reportOnly().isEmpty()) {
            return null;
        }
        HeldOut rows = new HeldOut(
                Rows.of(manifest.reportOnly(), chunks), manifest.schema().targetScale(), recipe);
        Evaluation score = rows.evaluate(model, weights);
        if (!Double.isFinite(score.loss())) {
            throw new ModelException("its loss is not finite");
        }
        return new ModelScore(score.loss(), rows.accuracy(score), null, rows.measure(model, weights));
    }

    private static boolean isPretrained(Recipe recipe) {
        return PackedFolder.in(recipe.model().definition()).containsKey(FileExecutor.BASE);
    }

    /** The figure of a monitor that takes the metrics, if the model has it. */
    public @Nullable Double monitored(Model model, Tensors weights, @Nullable Monitor monitor) {
        return monitor != null && monitor.takesMetrics()
                ? measure(model, weights).figures().get(monitor.name())
                : null;
    }

    public @Nullable Double accuracy(Evaluation score) {
        return spec.classes() == 0 ? null : score.accuracy();
    }

    public List<HeldOut> byChunk() {
        return IntStream.range(0, rows.chunkRows().size())
                .mapToObj(chunk -> new HeldOut(
                        new Rows(
                                List.of(rows.chunkRows().get(chunk)),
                                only -> rows.chunks().apply(chunk)),
                        targetScale,
                        recipe))
                .toList();
    }

    /** The loss and the hits on all rows. */
    public Evaluation evaluate(Model model, Tensors weights) {
        return evaluate(model, weights, Long.MAX_VALUE);
    }

    /** The same on the first rows only. */
    public Evaluation evaluate(Model model, Tensors weights, long firstRows) {
        return model.evaluate(weights, batches(firstRows));
    }

    /** How long a round's scores will take: all rows for the aggregate, and the first for each update and the start. */
    public double secondsPerRound(Model model, Tensors weights, int shards) {
        Batch batch = spec.madeUpBatch(Math.min(batchRows(), screeningRows()), new Random(0));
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
        long all = rows.chunkRows().stream().mapToLong(Integer::longValue).sum();
        return (double) (all + (shards + 1) * Math.min(all, screeningRows())) / batch.rows() * (double) best / 1e9;
    }

    /** The full metrics, which take every one of the model's outputs. */
    public Metrics measure(Model model, Tensors weights) {
        Metrics standard = standard(model, weights);
        Map<String, Double> own = model.metrics(weights, batches(Long.MAX_VALUE));
        return own.isEmpty() ? standard : standard.withOwn(own);
    }

    private Metrics standard(Model model, Tensors weights) {
        if (spec.records() == Records.UNLABELLED) {
            Evaluation score = evaluate(model, weights);
            return new Metrics.Tokens(score.rows(), perplexity(score), null);
        }
        if (spec.classes() == 0) {
            Residuals residuals = new Residuals();
            predictAll(model, weights, (outputs, labels) -> residuals.add(outputs, labels.toFloats()));
            return residuals.metrics(targetScale);
        }
        ConfusionMatrix confusion = new ConfusionMatrix(spec.classes());
        RocArea area = new RocArea(spec.classes());
        boolean predictsNextToken = !spec.labelShape().isEmpty() && spec.tokens() == spec.classes();
        predictAll(model, weights, (outputs, labels) -> {
            confusion.add(outputs, labels.toLongs());
            if (!predictsNextToken) {
                area.add(outputs, labels.toLongs());
            }
        });
        return confusion.metrics(area.mean(), predictsNextToken ? perplexity(evaluate(model, weights)) : null);
    }

    private static @Nullable Double perplexity(Evaluation score) {
        double perplexity = StrictMath.exp(score.loss());
        return Double.isFinite(perplexity) ? perplexity : null;
    }

    private void predictAll(Model model, Tensors weights, BiConsumer<float[], Tensor> tally) {
        batches(Long.MAX_VALUE).forEachRemaining(batch -> {
            Tensor outputs = model.predict(weights, batch.inputs());
            if (outputs.type() != DataType.F32 || outputs.elements() != batch.rows() * outputsPerRow()) {
                throw new ModelException("its output for " + batch.rows() + " rows is " + outputs + ", and not "
                        + outputsPerRow() + " real numbers for each row");
            }
            tally.accept(outputs.toFloats(), batch.labels());
        });
    }

    /** Made as they are asked for, so that one chunk at a time is enough. */
    private Iterator<Batch> batches(long firstRows) {
        BatchBuilder builder = new BatchBuilder(spec);
        int size = batchRows();
        List<Supplier<Batch>> batches = new ArrayList<>();
        long left = firstRows;
        for (int index = 0; index < rows.chunkRows().size() && left > 0; index++) {
            int chunk = index;
            int count = (int) Math.min(rows.chunkRows().get(index), left);
            IntStream.iterate(0, from -> from < count, from -> from + size)
                    .forEach(from -> batches.add(
                            () -> builder.slice(rows.chunks().apply(chunk), from, Math.min(count, from + size))));
            left -= count;
        }
        return Iterators.transform(batches.iterator(), batch -> {
            Interrupts.throwIfInterrupted();
            try {
                return batch.get();
            } catch (BadBlobException e) {
                throw JobFailedException.dataLost(e);
            }
        });
    }

    private int batchRows() {
        return (int) Math.max(1, Math.min(mostRows, MOST_OUTPUTS_IN_A_BATCH / outputsPerRow()));
    }

    private long outputsPerRow() {
        return (long) spec.labelShape().stream().reduce(1, Math::multiplyExact) * Math.max(1, spec.classes());
    }
}
