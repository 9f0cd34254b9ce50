package dev.assay.executor.djl;

import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.executor.djl.layers.Architecture;
import dev.assay.executor.djl.layers.WeightSlot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a model accepts. Tensors may come from a hostile host, so all are checked here before native code sees them.
 * What the engine throws after that is the trouble of one machine, and so is no {@link ModelException}.
 */
final class TensorChecks {
    private final Architecture architecture;
    private final List<WeightSlot> weights;
    private final List<String> moments;

    TensorChecks(Architecture architecture, List<String> moments) {
        this.architecture = architecture;
        this.weights = architecture.slots();
        this.moments = moments;
    }

    /** The name in a checkpoint of something that the optimizer keeps for a parameter. */
    static String momentName(WeightSlot parameter, String moment) {
        return parameter.name() + "." + moment;
    }

    void requireWeights(Tensors tensors) {
        Set<String> expected = new HashSet<>();
        for (WeightSlot slot : weights) {
            requireTensor("weights", tensors, slot.name(), slot);
            expected.add(slot.name());
        }
        requireNoOthers("weights", tensors, expected);
    }

    /** The state is either empty or whole. */
    void requireOptimizerState(Tensors tensors) {
        if (tensors.byName().isEmpty()) {
            return;
        }
        Set<String> expected = new HashSet<>();
        for (WeightSlot parameter : architecture.parameters()) {
            for (String moment : moments) {
                requireTensor("optimizer's state", tensors, momentName(parameter, moment), parameter);
                expected.add(momentName(parameter, moment));
            }
        }
        requireNoOthers("optimizer's state", tensors, expected);
    }

    /** Returns the number of rows. */
    int requireInputs(Tensor inputs) {
        List<Integer> shape = inputs.shape();
        if (inputs.type() != DataType.F32
                || shape.isEmpty()
                || !shape.subList(1, shape.size()).equals(architecture.input())) {
            throw new ModelException(
                    "The inputs are " + inputs + ", but the model takes F32 rows of " + architecture.input() + ".");
        }
        return shape.get(0);
    }

    /** Returns the loss for its labels. */
    Loss requireBatch(Batch batch) {
        int rows = requireInputs(batch.inputs());
        DataType type = architecture.classes() == 0 ? DataType.F32 : DataType.I64;
        if (batch.labels().type() != type || !batch.labels().shape().equals(List.of(rows))) {
            throw new ModelException(
                    "The labels are " + batch.labels() + ", but the inputs need " + type + "[" + rows + "].");
        }
        if (type == DataType.F32) {
            return new SquaredError(batch.labels());
        }
        long[] labels = batch.labels().toLongs();
        for (long label : labels) {
            if (label < 0 || label >= architecture.classes()) {
                throw new ModelException("A label is none of the model's " + architecture.classes() + " classes.");
            }
        }
        return new CrossEntropy(labels);
    }

    private static void requireTensor(String part, Tensors tensors, String name, WeightSlot like) {
        Tensor tensor = tensors.byName().get(name);
        if (tensor == null || tensor.type() != like.type() || !tensor.shape().equals(like.shape())) {
            throw new ModelException("In the " + part + ", " + name + " is " + (tensor == null ? "missing" : tensor)
                    + ", but the model needs " + like.type() + like.shape() + ".");
        }
    }

    private static void requireNoOthers(String part, Tensors tensors, Set<String> expected) {
        for (String name : tensors.byName().keySet()) {
            if (!expected.contains(name)) {
                throw new ModelException("In the " + part + ", " + name + " is no tensor of this model.");
            }
        }
    }
}
