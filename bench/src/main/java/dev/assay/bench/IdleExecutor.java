package dev.assay.bench;

import dev.assay.executor.Executor;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Numerics;
import java.util.function.IntSupplier;

/** Learns nothing, so that a benchmark sees Assay alone: {@code model: {executor: idle, stepMillis: 0}}. */
public final class IdleExecutor implements Executor {
    private final IntSupplier slowdown;

    public IdleExecutor() {
        this(() -> 1);
    }

    IdleExecutor(IntSupplier slowdown) {
        this.slowdown = slowdown;
    }

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public ModelSummary check(ModelSpec spec) {
        return new ModelSummary(IdleModel.PARAMETERS, IdleModel.PARAMETERS);
    }

    @Override
    public void start(Numerics numerics) {}

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        long stepMillis = ((Number) spec.definition().getOrDefault("stepMillis", 0)).longValue();
        return new IdleModel(spec.outputs(), () -> stepMillis * slowdown.getAsInt());
    }
}
