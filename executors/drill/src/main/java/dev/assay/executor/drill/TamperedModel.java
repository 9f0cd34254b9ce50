package dev.assay.executor.drill;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Iterator;

/** A model whose segments go through a cheat's hands. In all else it is the honest one. */
final class TamperedModel implements Model {
    interface Segments {
        /** Stands in for the honest segment; {@code segment} counts those of this task. */
        Checkpoint run(int segment, Checkpoint start, Iterator<Step> steps);
    }

    private final Model honest;
    private final Segments segments;
    private int done;

    TamperedModel(Model honest, Segments segments) {
        this.honest = honest;
        this.segments = segments;
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        return segments.run(done++, start, steps);
    }

    @Override
    public Tensors initialWeights(long seed) {
        return honest.initialWeights(seed);
    }

    @Override
    public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
        return honest.evaluate(weights, batches);
    }

    @Override
    public Tensor predict(Tensors weights, Tensor inputs) {
        return honest.predict(weights, inputs);
    }

    @Override
    public void close() {
        honest.close();
    }
}
