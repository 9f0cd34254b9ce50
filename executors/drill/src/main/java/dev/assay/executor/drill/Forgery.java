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

    /** Second moments that all but stop Adam, or a momentum that undoes much of the round. With no state, a false step. */
    static Checkpoint withFalseState(Checkpoint start, Checkpoint end) {
        if (end.optimizer().byName().isEmpty()) {
            return rescaled(start, end, 0.99f);
        }
        boolean adam = end.optimizer().byName().keySet().stream().anyMatch(name -> name.endsWith(".exp_avg_sq"));
        return new Checkpoint(end.weights(), changed(end.optimizer(), (name, values) -> {
            float factor = !adam ? -3 : name.endsWith(".exp_avg_sq") ? 1e6f : 1;
            for (int i = 0; i < values.length; i++) {
                values[i] *= factor;
            }
        }));
    }

    static double distance(Checkpoint start, Checkpoint end) {
        double squares = 0;
        for (Map.Entry<String, Tensor> weight : start.weights().byName().entrySet()) {
            if (weight.getValue().type() == DataType.F32) {
                float[] from = weight.getValue().toFloats();
                float[] to = end.weights().get(weight.getKey()).toFloats();
                for (int i = 0; i < from.length; i++) {
                    squares += (double) (to[i] - from[i]) * (to[i] - from[i]);
                }
            }
        }
        return Math.sqrt(squares);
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
        return new Checkpoint(changed(state.weights(), change), state.optimizer());
    }

    private static Tensors changed(Tensors tensors, BiConsumer<String, float[]> change) {
        Map<String, Tensor> changed = new HashMap<>(tensors.byName());
        tensors.byName().forEach((name, tensor) -> {
            if (tensor.type() == DataType.F32) {
                float[] values = tensor.toFloats();
                change.accept(name, values);
                changed.put(name, Tensor.ofFloats(tensor.shape(), values));
            }
        });
        return new Tensors(changed);
    }
}
