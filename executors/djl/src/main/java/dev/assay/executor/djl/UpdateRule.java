package dev.assay.executor.djl;

import ai.djl.ndarray.NDArray;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import java.util.List;
import java.util.stream.Stream;

/**
 * An optimizer's arithmetic, as {@code torch.optim} defines it.
 *
 * <p>DJL's fused updates are of no use here. Its SGD folds the learning rate into the momentum, its Adam takes {@code 1
 * - beta} in single precision, and both start by copying the gradient, so they save no pass over the memory either.
 */
sealed interface UpdateRule {
    /** The name under which a checkpoint holds a parameter's value at the start of the round. */
    String ANCHOR = "anchor";

    static UpdateRule of(Optimizer optimizer) {
        return switch (optimizer.type()) {
            case SGD -> new Sgd(optimizer);
            case ADAM, ADAMW -> new Adam(optimizer);
        };
    }

    Optimizer settings();

    /** The names of the arrays that it keeps for each parameter. They start at zero. */
    List<String> moments();

    /** The names of all that a checkpoint holds for each parameter. */
    default List<String> state() {
        return settings().proximal() == 0
                ? moments()
                : Stream.concat(moments().stream(), Stream.of(ANCHOR)).toList();
    }

    /** Works out once what all parameters share in this step. */
    Update at(Step step, DeviceMemory memory);

    /** Changes one parameter and its moments in place, and uses up the gradient. */
    interface Update {
        void apply(NDArray parameter, NDArray gradient, List<? extends NDArray> moments);
    }

    record Sgd(Optimizer settings) implements UpdateRule {
        @Override
        public List<String> moments() {
            return settings.momentum() == 0 ? List.of() : List.of("momentum_buffer");
        }

        @Override
        public Update at(Step step, DeviceMemory memory) {
            NDArray rate = memory.scalar(step.learningRate());
            NDArray momentum = memory.scalar(settings.momentum());
            NDArray decay = memory.scalar(settings.weightDecay());
            return (parameter, gradient, moments) -> {
                if (settings.weightDecay() != 0) {
                    addScaled(gradient, parameter, decay);
                }
                if (moments.isEmpty()) {
                    parameter.subi(gradient.muli(rate));
                    return;
                }
                NDArray velocity = moments.get(0).muli(momentum).addi(gradient);
                try (NDArray change = velocity.mul(rate)) {
                    parameter.subi(change);
                }
            };
        }
    }

    record Adam(Optimizer settings) implements UpdateRule {
        @Override
        public List<String> moments() {
            return List.of("exp_avg", "exp_avg_sq");
        }

        @Override
        public Update at(Step step, DeviceMemory memory) {
            double count = step.index() + 1.0;
            double meanCorrection = 1 - StrictMath.pow(settings.beta1(), count);
            double rootCorrection = StrictMath.sqrt(1 - StrictMath.pow(settings.beta2(), count));
            // Both corrections move into scalars, which spares two passes over each parameter.
            NDArray rate = memory.scalar(step.learningRate() * rootCorrection / meanCorrection);
            NDArray epsilon = memory.scalar(settings.epsilon() * rootCorrection);
            NDArray beta1 = memory.scalar(settings.beta1());
            NDArray beta2 = memory.scalar(settings.beta2());
            NDArray meanShare = memory.scalar(1 - settings.beta1());
            NDArray squareShare = memory.scalar(1 - settings.beta2());
            boolean decoupled = settings.type() == Optimizer.Type.ADAMW;
            NDArray decay = memory.scalar(
                    decoupled ? 1 - step.learningRate() * settings.weightDecay() : settings.weightDecay());
            return (parameter, gradient, moments) -> {
                if (settings.weightDecay() != 0) {
                    if (decoupled) {
                        parameter.muli(decay);
                    } else {
                        addScaled(gradient, parameter, decay);
                    }
                }
                NDArray mean = moments.get(0).muli(beta1);
                addScaled(mean, gradient, meanShare);
                NDArray meanSquare =
                        moments.get(1).muli(beta2).addi(gradient.muli(gradient).muli(squareShare));
                try (NDArray root = meanSquare.sqrt();
                        NDArray change = mean.mul(rate)) {
                    parameter.subi(change.divi(root.addi(epsilon)));
                }
            };
        }
    }

    private static void addScaled(NDArray target, NDArray addend, NDArray factor) {
        try (NDArray scaled = addend.mul(factor)) {
            target.addi(scaled);
        }
    }
}
