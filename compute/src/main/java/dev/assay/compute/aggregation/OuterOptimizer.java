package dev.assay.compute.aggregation;

import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.memory.Memory;
import dev.assay.workflow.spec.Aggregate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes the start weights less the mean as a gradient, and steps as PyTorch's SGD with Nesterov momentum, or its Adam,
 * would. Buffers get the plain mean: momentum could carry a variance below zero.
 */
final class OuterOptimizer {
    private static final String STEPS = "steps";
    private static final List<String> MOMENTS = List.of("momentum/", "variance/");

    private OuterOptimizer() {}

    static Checkpoint step(Aggregate rule, List<String> parameters, Checkpoint start, Tensors mean) {
        boolean first = start.optimizer().byName().isEmpty();
        long steps = first ? 1 : start.optimizer().get(STEPS).toLongs()[0] + 1;
        boolean adam = rule.type() == Aggregate.Type.ADAM;
        List<String> moments = MOMENTS.subList(0, adam ? 2 : 1);
        Map<String, Tensor> weights = new HashMap<>(mean.byName());
        Map<String, Tensor> state = new HashMap<>(Map.of(STEPS, Tensor.ofLongs(List.of(), steps)));
        for (String name : parameters) {
            Tensor before = start.weights().get(name);
            List<Tensor> inputs = new ArrayList<>(List.of(before));
            moments.forEach(moment ->
                    inputs.add(first ? zerosLike(before) : start.optimizer().get(moment + name)));
            inputs.add(mean.get(name));
            List<Tensor> after = Blocks.map(inputs, 1 + moments.size(), adam ? adam(rule, steps) : nesterov(rule));
            weights.put(name, after.get(0));
            for (int index = 0; index < moments.size(); index++) {
                state.put(moments.get(index) + name, after.get(1 + index));
            }
        }
        return new Checkpoint(new Tensors(weights), new Tensors(state));
    }

    private static Blocks.Visitor nesterov(Aggregate rule) {
        return (blocks, count) -> {
            double[] weights = blocks[0];
            double[] momentum = blocks[1];
            for (int i = 0; i < count; i++) {
                double gradient = weights[i] - blocks[2][i];
                momentum[i] = rule.momentum() * momentum[i] + gradient;
                weights[i] -= rule.learningRate() * (gradient + rule.momentum() * momentum[i]);
            }
        };
    }

    private static Blocks.Visitor adam(Aggregate rule, long steps) {
        double firstBias = 1 - StrictMath.pow(rule.momentum(), (double) steps);
        double secondBias = 1 - StrictMath.pow(rule.beta2(), (double) steps);
        return (blocks, count) -> {
            double[] weights = blocks[0];
            double[] momentum = blocks[1];
            double[] variance = blocks[2];
            for (int i = 0; i < count; i++) {
                double gradient = weights[i] - blocks[3][i];
                momentum[i] = rule.momentum() * momentum[i] + (1 - rule.momentum()) * gradient;
                variance[i] = rule.beta2() * variance[i] + (1 - rule.beta2()) * gradient * gradient;
                weights[i] -= rule.learningRate()
                        * momentum[i]
                        / firstBias
                        / (Math.sqrt(variance[i] / secondBias) + rule.epsilon());
            }
        };
    }

    private static Tensor zerosLike(Tensor tensor) {
        return new Tensor(
                tensor.type(), tensor.shape(), Memory.allocate(tensor.data().remaining()));
    }
}
