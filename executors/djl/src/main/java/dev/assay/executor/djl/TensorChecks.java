package dev.assay.executor.djl;

import dev.assay.executor.ModelException;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.layers.Architecture;
import dev.assay.executor.layers.WeightSlot;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Checkpoints may come from a hostile host, so they are checked here before native code sees them.
 * What the engine throws after that is the trouble of one machine, and so is no {@link ModelException}.
 */
final class TensorChecks {
    private TensorChecks() {}

    static void requireWeights(Architecture architecture, Tensors tensors) {
        Map<String, WeightSlot> expected = new LinkedHashMap<>();
        architecture.slots().forEach(slot -> expected.put(slot.name(), slot));
        require("weights", tensors, expected);
    }

    /** The state is either empty or whole. */
    static void requireOptimizerState(Architecture architecture, UpdateRule rule, Tensors tensors) {
        Map<String, WeightSlot> expected = new LinkedHashMap<>();
        for (WeightSlot parameter : architecture.parameters()) {
            rule.state().forEach(moment -> expected.put(parameter.nameOf(moment), parameter));
        }
        if (!tensors.byName().isEmpty()) {
            require("optimizer's state", tensors, expected);
        }
    }

    private static void require(String part, Tensors tensors, Map<String, WeightSlot> expected) {
        expected.forEach((name, like) -> {
            Tensor tensor = tensors.byName().get(name);
            if (tensor == null
                    || tensor.type() != like.type()
                    || !tensor.shape().equals(like.shape())) {
                throw new ModelException("In the " + part + ", " + name + " is " + (tensor == null ? "missing" : tensor)
                        + ", but the model needs " + like.type() + like.shape() + ".");
            }
        });
        for (String name : tensors.byName().keySet()) {
            if (!expected.containsKey(name)) {
                throw new ModelException("In the " + part + ", " + name + " is no tensor of this model.");
            }
        }
    }
}
