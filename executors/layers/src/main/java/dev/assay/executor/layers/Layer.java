package dev.assay.executor.layers;

/** What one entry of the list computes. Its sizes are those of its {@link WeightSlot}s. */
public sealed interface Layer {
    record Flatten() implements Layer {}

    record Linear(boolean bias) implements Layer {}

    record Convolution(Window window, boolean bias) implements Layer {}

    record MaxPool(Window window) implements Layer {}

    record AveragePool(Window window) implements Layer {}

    record Dropout(double probability) implements Layer {}

    record BatchNorm() implements Layer {}

    record LayerNorm() implements Layer {}

    enum Activation implements Layer {
        RELU,
        GELU,
        TANH,
        SIGMOID
    }
}
