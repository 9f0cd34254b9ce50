package dev.assay.e2e.cluster;

import dev.assay.compute.model.Engines;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The real executor with a change to every segment, calibration's included, as another machine would have. */
final class Altered implements Executor {
    interface Change {
        Checkpoint run(Model real, Checkpoint start, List<Step> steps);
    }

    private final Executor real = Engines.installed(Numerics.DEFAULT).executor("djl");
    private final Change change;

    private Altered(Change change) {
        this.change = change;
    }

    static Engines engines(String device, Change change) {
        return new Engines(List.of(new Altered(change)), new Numerics(device, 1, false));
    }

    /** An honest machine that rounds differently. */
    static Engines rounding(String device, double factor) {
        return engines(
                device,
                (real, start, steps) -> real.runSegment(
                        start,
                        steps.stream()
                                .map(step ->
                                        new Step(step.index(), step.seed(), step.learningRate() * factor, step.batch()))
                                .iterator()));
    }

    /** Calibration has a learning rate of its own. */
    static boolean isJob(List<Step> steps) {
        return steps.get(0).learningRate() == 0.02;
    }

    @Override
    public String name() {
        return real.name();
    }

    @Override
    public ModelSummary check(ModelSpec spec) {
        return real.check(spec);
    }

    @Override
    public void start(Numerics numerics) {
        real.start(Numerics.DEFAULT);
    }

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        Model model = real.open(spec, Numerics.DEFAULT);
        return new Model() {
            @Override
            public Tensors initialWeights(long seed) {
                return model.initialWeights(seed);
            }

            @Override
            public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
                List<Step> all = new ArrayList<>();
                steps.forEachRemaining(all::add);
                return change.run(model, start, all);
            }

            @Override
            public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
                return model.evaluate(weights, batches);
            }

            @Override
            public Tensor predict(Tensors weights, Tensor inputs) {
                return model.predict(weights, inputs);
            }

            @Override
            public void close() {
                model.close();
            }
        };
    }
}
