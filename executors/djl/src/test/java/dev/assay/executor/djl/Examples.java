package dev.assay.executor.djl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Numerics;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Models and made-up rows that the tests share. */
final class Examples {
    static final Optimizer PLAIN_SGD = new Optimizer(Optimizer.Type.SGD, 0, 0, 0.9, 0.999, 1e-8);
    static final Optimizer SGD = new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8);
    static final Optimizer ADAM = new Optimizer(Optimizer.Type.ADAM, 0, 0.1, 0.8, 0.99, 1e-2);
    static final Optimizer ADAMW = new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-8);

    static final List<Integer> IMAGE = List.of(2, 13, 11);
    static final int CLASSES = 3;

    private Examples() {}

    static List<Optimizer> optimizers() {
        return List.of(
                PLAIN_SGD,
                SGD,
                ADAM,
                ADAMW,
                new Optimizer(Optimizer.Type.SGD, 0.9, 0, 0.9, 0.999, 1e-8),
                new Optimizer(Optimizer.Type.SGD, 0.9, 0.1, 0.9, 0.999, 1e-8, 0, 0.7),
                new Optimizer(Optimizer.Type.ADAMW, 0, 0.1, 0.9, 0.999, 1e-8, 0, 0.7));
    }

    static ModelSpec spec(List<Integer> input, int classes, Optimizer optimizer, Object... layers) {
        return new ModelSpec(Map.of("layers", List.of(layers)), input, classes, optimizer);
    }

    static ModelSpec everyLayer(Optimizer optimizer) {
        return spec(
                IMAGE,
                CLASSES,
                optimizer,
                Map.of("conv2d", Map.of("filters", 5, "kernel", 3, "padding", 1, "bias", false)),
                "batchNorm",
                "relu",
                Map.of("maxPool", Map.of("kernel", 3, "stride", 1, "padding", 1)),
                Map.of("conv2d", Map.of("filters", 4, "kernel", 2, "stride", 2)),
                "layerNorm",
                "gelu",
                Map.of("avgPool", 2),
                "flatten",
                Map.of("dropout", 0.2),
                Map.of("linear", Map.of("units", 17, "bias", false)),
                "batchNorm",
                "tanh",
                "dropout",
                Map.of("linear", 9),
                "sigmoid",
                Map.of("linear", CLASSES));
    }

    static Model open(ModelSpec spec) {
        return new DjlExecutor().open(spec, Numerics.DEFAULT);
    }

    /** Runs the steps in a model of their own. */
    static Checkpoint runAlone(ModelSpec spec, Checkpoint start, List<Step> steps) {
        try (Model model = open(spec)) {
            return model.runSegment(start, steps.iterator());
        }
    }

    static Checkpoint fresh(ModelSpec spec) {
        try (Model model = open(spec)) {
            return Checkpoint.fresh(model.initialWeights(1));
        }
    }

    /** Steps over images, in batches of unlike sizes. */
    static List<Step> steps(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> new Step(index, 100L + index, 0.02, batch(IMAGE, 7 + 13 * (index % 3), index)))
                .toList();
    }

    /** Noise in which the value at the label's position stands out. */
    static Batch batch(List<Integer> rowShape, int rows, long seed) {
        Random random = new Random(seed);
        int width = rowShape.stream().reduce(1, Math::multiplyExact);
        float[] inputs = new float[rows * width];
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = random.nextFloat();
        }
        long[] labels = new long[rows];
        for (int row = 0; row < rows; row++) {
            int label = random.nextInt(CLASSES);
            labels[row] = label;
            inputs[row * width + label] += 1;
        }
        List<Integer> shape = IntStream.rangeClosed(0, rowShape.size())
                .mapToObj(axis -> axis == 0 ? rows : rowShape.get(axis - 1))
                .toList();
        return new Batch(Tensor.ofFloats(shape, inputs), Tensor.ofLongs(List.of(rows), labels));
    }

    /** The tensors with one replaced or added, or removed if it is null. */
    static Tensors with(Tensors tensors, String name, Tensor tensor) {
        Map<String, Tensor> changed = new HashMap<>(tensors.byName());
        changed.compute(name, (key, old) -> tensor);
        return new Tensors(changed);
    }

    static void assertClose(Tensors actual, Tensors expected) {
        assertThat(actual.hasLayoutOf(expected)).isTrue();
        actual.byName()
                .forEach((name, tensor) -> assertThat(tensor.toFloats())
                        .as(name)
                        .containsExactly(expected.get(name).toFloats(), within(1e-5f)));
    }
}
