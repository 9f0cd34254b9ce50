package dev.assay.executor.drill;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.SegmentReport;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Iterator;
import java.util.Optional;

/** A model that is the honest one in all that a cheat does not override. */
abstract class ForwardingModel implements Model {
    final Model honest;

    ForwardingModel(Model honest) {
        this.honest = honest;
    }

    @Override
    public Tensors initialWeights(long seed) {
        return honest.initialWeights(seed);
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        return honest.runSegment(start, steps);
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

    @Override
    public Optional<SegmentReport> lastSegment() {
        return honest.lastSegment();
    }
}
