package dev.assay.executor;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An optimizer as PyTorch defines it. The learning rate comes with each {@link Step}.
 *
 * @param momentum for SGD only
 * @param weightDecay added to the gradient by SGD and Adam, and applied to the weights by AdamW
 * @param clipNorm the largest norm of all gradients together, as in {@code clip_grad_norm_}; 0 for no clipping
 * @param proximal FedProx's μ: after any clipping, each gradient gains this times the parameter's distance from its
 *     value at the start of the round
 * @param keepState true if a shard's state outlives the round, and otherwise missing
 * @param microBatchSize the most rows in one forward pass; missing if a step is one pass
 */
public record Optimizer(
        Type type,
        double momentum,
        double weightDecay,
        double beta1,
        double beta2,
        double epsilon,
        double clipNorm,
        double proximal,
        @Nullable Boolean keepState,
        @Nullable Integer microBatchSize) {

    /** With a state that starts afresh in each round, and one pass for each step. */
    public Optimizer(
            Type type,
            double momentum,
            double weightDecay,
            double beta1,
            double beta2,
            double epsilon,
            double clipNorm,
            double proximal) {
        this(type, momentum, weightDecay, beta1, beta2, epsilon, clipNorm, proximal, null, null);
    }

    /** Without a proximal term. */
    public Optimizer(
            Type type,
            double momentum,
            double weightDecay,
            double beta1,
            double beta2,
            double epsilon,
            double clipNorm) {
        this(type, momentum, weightDecay, beta1, beta2, epsilon, clipNorm, 0);
    }
    /** Without clipping. */
    public Optimizer(Type type, double momentum, double weightDecay, double beta1, double beta2, double epsilon) {
        this(type, momentum, weightDecay, beta1, beta2, epsilon, 0);
    }

    public boolean keepsState() {
        return Objects.equals(keepState, true);
    }

    public enum Type {
        SGD,
        ADAM,
        ADAMW
    }
}
