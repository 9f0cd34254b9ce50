package dev.assay.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Iterator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;

/** The real executor, which trains as ever, with its predictions scaled and with a function that makes files. */
record Inventive(Executor real, Supplier<DoubleSupplier> factors) implements Executor {
    static Engines engines(float factor) {
        return engines(() -> () -> factor);
    }

    /** Each model that is opened gets a source of factors, and each prediction a factor from that. */
    static Engines engines(Supplier<DoubleSupplier> factors) {
        return new Engines(
                List.of(new Inventive(Engines.installed(Numerics.DEFAULT).executor("djl"), factors)), Numerics.DEFAULT);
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
        real.start(numerics);
    }

    @Override
    public Model open(ModelSpec spec, Numerics numerics) {
        Model model = real.open(spec, numerics);
        DoubleSupplier ownFactors = factors.get();
        return new Model() {
            @Override
            public Tensors initialWeights(long seed) {
                return model.initialWeights(seed);
            }

            @Override
            public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
                return model.runSegment(start, steps);
            }

            @Override
            public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
                return model.evaluate(weights, batches);
            }

            @Override
            public Tensor predict(Tensors weights, Tensor inputs) {
                Tensor outputs = model.predict(weights, inputs);
                float[] values = outputs.toFloats();
                float factor = (float) ownFactors.getAsDouble();
                for (int i = 0; i < values.length; i++) {
                    values[i] *= factor;
                }
                return Tensor.ofFloats(outputs.shape(), values);
            }

            @Override
            public byte[] generate(Tensors weights, Tensor row, long seed, List<String> classNames) {
                return (seed + " " + classNames + predict(weights, row).toFloats()[0]).getBytes(UTF_8);
            }

            @Override
            public void close() {
                model.close();
            }
        };
    }
}
