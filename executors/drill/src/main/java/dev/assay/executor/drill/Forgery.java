package dev.assay.executor.drill;

import com.google.common.collect.Iterators;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;

/** False states and false batches. */
final class Forgery {
    private Forgery() {}

    static Checkpoint withNoise(Checkpoint state, float deviation, Random random) {
        return changed(state, (name, values) -> {
            for (int i = 0; i < values.length; i++) {
                values[i] += deviation * (float) random.nextGaussian();
            }
        });
    }

    static Checkpoint withNan(Checkpoint state) {
        return changed(state, (name, values) -> Arrays.fill(values, 0, Math.min(1, values.length), Float.NaN));
    }

    /** The state that taking the step from start to end so many times would reach. */
    static Checkpoint rescaled(Checkpoint start, Checkpoint end, float factor) {
        return changed(end, (name, values) -> {
            float[] from = start.weights().get(name).toFloats();
            for (int i = 0; i < values.length; i++) {
                values[i] = from[i] + factor * (values[i] - from[i]);
            }
        });
    }

    static Iterator<Step> withWrongLabels(Iterator<Step> steps, int classes) {
        return Iterators.transform(steps, step -> {
            Batch batch = new Batch(step.batch().inputs(), wrong(step.batch().labels(), classes));
            return new Step(step.index(), step.seed(), step.learningRate(), batch);
        });
    }

    /** The next class, or for regression the opposite value. */
    private static Tensor wrong(Tensor labels, int classes) {
        if (labels.type() == DataType.I64) {
            return Tensor.ofLongs(
                    labels.shape(),
                    Arrays.stream(labels.toLongs())
                            .map(label -> (label + 1) % classes)
                            .toArray());
        }
        float[] values = labels.toFloats();
        for (int i = 0; i < values.length; i++) {
            values[i] = -values[i];
        }
        return Tensor.ofFloats(labels.shape(), values);
    }

    private static Checkpoint changed(Checkpoint state, BiConsumer<String, float[]> change) {
        Map<String, Tensor> weights = new HashMap<>(state.weights().byName());
        state.weights().byName().forEach((name, tensor) -> {
            if (tensor.type() == DataType.F32) {
                float[] values = tensor.toFloats();
                change.accept(name, values);
                weights.put(name, Tensor.ofFloats(tensor.shape(), values));
            }
        });
        return new Checkpoint(new Tensors(weights), state.optimizer());
    }
}
