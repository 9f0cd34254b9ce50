package dev.assay.executor;

/**
 * An optimizer as PyTorch defines it. The learning rate comes with each {@link Step}.
 *
 * @param momentum for SGD only
 * @param weightDecay added to the gradient by SGD and Adam, and applied to the weights by AdamW
 */
public record Optimizer(Type type, double momentum, double weightDecay, double beta1, double beta2, double epsilon) {
    public enum Type {
        SGD,
        ADAM,
        ADAMW
    }
}
