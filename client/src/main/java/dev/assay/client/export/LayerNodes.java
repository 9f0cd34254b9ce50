package dev.assay.client.export;

import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.Layer;
import dev.assay.executor.layers.Stage;
import dev.assay.executor.layers.WeightSlot;
import dev.assay.executor.layers.Window;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A list of layers in evaluation mode, as a part of a graph. */
record LayerNodes(OnnxGraph graph, Tensors weights) {
    // PyTorch's default.
    private static final float NORM_EPSILON = 1e-5f;

    String through(Architecture architecture, String inputs) {
        String rows = inputs;
        for (Stage stage : architecture.stages()) {
            rows = apply(stage, rows);
        }
        return rows;
    }

    private String apply(Stage stage, String rows) {
        Layer layer = stage.layer();
        String[] operands = Stream.concat(
                        Stream.of(rows),
                        stage.slots().stream()
                                .filter(slot -> slot.role() != WeightSlot.Role.COUNTER)
                                .map(slot -> graph.constant(weights.get(slot.name()))))
                .toArray(String[]::new);
        if (layer instanceof Layer.Linear linear) {
            String product = graph.apply("MatMul", rows, graph.apply("Transpose", operands[1]));
            return linear.bias() ? graph.apply("Add", product, operands[2]) : product;
        }
        if (layer instanceof Layer.Convolution convolution) {
            return graph.apply("Conv", window(convolution.window()), operands);
        }
        if (layer instanceof Layer.MaxPool pool) {
            return graph.apply("MaxPool", window(pool.window()), rows);
        }
        if (layer instanceof Layer.AveragePool pool) {
            Map<String, Object> attributes = window(pool.window());
            attributes.put("count_include_pad", 1);
            return graph.apply("AveragePool", attributes, rows);
        }
        if (layer instanceof Layer.BatchNorm) {
            return graph.apply("BatchNormalization", Map.of("epsilon", NORM_EPSILON), operands);
        }
        if (layer instanceof Layer.LayerNorm) {
            int axes = stage.slots().get(0).shape().size();
            return graph.apply("LayerNormalization", Map.of("epsilon", NORM_EPSILON, "axis", -axes), operands);
        }
        if (layer instanceof Layer.Flatten) {
            return graph.apply("Flatten", rows);
        }
        if (layer instanceof Layer.Dropout) {
            return rows;
        }
        return switch ((Layer.Activation) layer) {
            case RELU -> graph.apply("Relu", rows);
            case TANH -> graph.apply("Tanh", rows);
            case SIGMOID -> graph.apply("Sigmoid", rows);
            case GELU -> gelu(rows);
        };
    }

    private String gelu(String rows) {
        String error = graph.apply("Erf", graph.apply("Div", rows, graph.single((float) Math.sqrt(2))));
        return graph.apply(
                "Mul", graph.apply("Mul", rows, graph.apply("Add", error, graph.single(1))), graph.single(0.5f));
    }

    private static Map<String, Object> window(Window window) {
        return new HashMap<>(Map.of(
                "kernel_shape", Collections.nCopies(2, window.kernel()),
                "strides", Collections.nCopies(2, window.stride()),
                "pads", Collections.nCopies(4, window.padding())));
    }
}
