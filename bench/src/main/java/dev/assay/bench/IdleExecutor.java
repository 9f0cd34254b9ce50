package dev.assay.bench;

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
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Learns nothing, so that a benchmark sees Assay alone: {@code model: {executor: idle, stepMillis: 0}}. */
public final class IdleExecutor implements Executor {
    private static final int PARAMETERS = 1_000;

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
        return new ModelSummary(PARAMETERS, PARAMETERS);
    }

    @Override
    public void start(Numerics numerics) {}

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        long stepMillis = ((Number) spec.definition().getOrDefault("stepMillis", 0)).longValue();
        return new IdleModel(spec, () -> stepMillis * slowdown.getAsInt());
    }

    /** Sleeps through each step. Its weights still depend on every step's seed, so that hashes and replays mean something. */
    record IdleModel(ModelSpec spec, LongSupplier stepMillis) implements Model {
        @Override
        public Tensors initialWeights(long seed) {
            return weights(new float[PARAMETERS]);
        }

        @Override
        public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
            float[] values = start.weights().get("weight").toFloats();
            steps.forEachRemaining(step -> {
                values[0] += 1;
                values[Math.floorMod(step.seed(), PARAMETERS)] += 0.125f;
                sleep();
            });
            return Checkpoint.fresh(weights(values));
        }

        @Override
        public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
            long rows = 0;
            while (batches.hasNext()) {
                rows += batches.next().rows();
            }
            return new Evaluation(rows, 0, (double) rows);
        }

        @Override
        public Tensor predict(Tensors weights, Tensor inputs) {
            int rows = inputs.shape().get(0);
            return Tensor.ofFloats(List.of(rows, spec.outputs()), new float[rows * spec.outputs()]);
        }

        @Override
        public void close() {}

        private void sleep() {
            try {
                TimeUnit.MILLISECONDS.sleep(stepMillis.getAsLong());
            } catch (InterruptedException e) {
                // The next step is then refused, which ends the task.
                Thread.currentThread().interrupt();
            }
        }

        private static Tensors weights(float[] values) {
            return new Tensors(Map.of("weight", Tensor.ofFloats(List.of(PARAMETERS), values)));
        }
    }
}
