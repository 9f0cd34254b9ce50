package dev.assay.executor.layers;

import java.util.List;

/**
 * A layer, fitted to what comes before it.
 *
 * @param output the shape of one row after it
 * @param slots in the order of PyTorch's state dictionary: weight, bias, running mean, running variance, counter
 * @param multiplyAdds those of its matrix product or convolution, for one row in the forward pass
 */
public record Stage(Layer layer, List<Integer> output, List<WeightSlot> slots, long multiplyAdds) {
    static Stage withoutWeights(Layer layer, List<Integer> output) {
        return new Stage(layer, output, List.of(), 0);
    }
}
