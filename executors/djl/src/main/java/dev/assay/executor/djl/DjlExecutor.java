package dev.assay.executor.djl;

import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import dev.assay.executor.layers.Architecture;

/** Trains a list of layers as PyTorch trains the same list in an {@code nn.Sequential}. */
public final class DjlExecutor implements Executor {
    @Override
    public String name() {
        return "djl";
    }

    @Override
    public ModelSummary check(ModelSpec spec) {
        return Architecture.of(spec).summary();
    }

    /**
     * {@inheritDoc}
     *
     * @throws IllegalStateException also if this process has started the engine with other numerics
     */
    @Override
    public void start(Numerics numerics) {
        Torch.start(numerics);
    }

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        return new DjlModel(spec, numerics);
    }

    @Override
    public boolean weighsClasses() {
        return true;
    }
}
