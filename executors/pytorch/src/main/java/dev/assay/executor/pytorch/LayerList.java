package dev.assay.executor.pytorch;

import dev.assay.executor.ModelSpec;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.Layer;
import dev.assay.executor.layers.Stage;
import dev.assay.executor.layers.Window;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A {@code layers} model as the modules of an {@code nn.Sequential}, whose tensors have the names that DJL gives them. */
final class LayerList {
    private LayerList() {}

    static boolean isIn(Map<String, Object> definition) {
        return definition.containsKey("layers");
    }

    /** What Python gets. */
    static Map<String, Object> describe(ModelSpec spec) {
        List<List<Object>> modules =
                Architecture.of(spec).stages().stream().map(LayerList::module).toList();
        return Map.of(
                "file",
                "model.layers",
                "text",
                "from assay_pytorch.layers import build",
                "arguments",
                Map.of("layers", modules));
    }

    /** Its class and its keyword arguments. */
    private static List<Object> module(Stage stage) {
        Layer layer = stage.layer();
        List<Integer> weight =
                stage.slots().isEmpty() ? List.of() : stage.slots().get(0).shape();
        if (layer instanceof Layer.Linear linear) {
            return List.of(
                    "Linear",
                    Map.of("in_features", weight.get(1), "out_features", weight.get(0), "bias", linear.bias()));
        }
        if (layer instanceof Layer.Convolution convolution) {
            Map<String, Object> arguments = new TreeMap<>(window(convolution.window()));
            arguments.putAll(
                    Map.of("in_channels", weight.get(1), "out_channels", weight.get(0), "bias", convolution.bias()));
            return List.of("Conv2d", arguments);
        }
        if (layer instanceof Layer.MaxPool pool) {
            return List.of("MaxPool2d", window(pool.window()));
        }
        if (layer instanceof Layer.AveragePool pool) {
            return List.of("AvgPool2d", window(pool.window()));
        }
        if (layer instanceof Layer.Dropout dropout) {
            return List.of("Dropout", Map.of("p", dropout.probability()));
        }
        if (layer instanceof Layer.BatchNorm) {
            return List.of(
                    stage.output().size() == 3 ? "BatchNorm2d" : "BatchNorm1d", Map.of("num_features", weight.get(0)));
        }
        if (layer instanceof Layer.LayerNorm) {
            return List.of("LayerNorm", Map.of("normalized_shape", weight));
        }
        if (layer instanceof Layer.Flatten) {
            return List.of("Flatten", Map.of());
        }
        String activation =
                switch ((Layer.Activation) layer) {
                    case RELU -> "ReLU";
                    case GELU -> "GELU";
                    case TANH -> "Tanh";
                    case SIGMOID -> "Sigmoid";
                };
        return List.of(activation, Map.of());
    }

    private static Map<String, Object> window(Window window) {
        return Map.of("kernel_size", window.kernel(), "stride", window.stride(), "padding", window.padding());
    }
}
