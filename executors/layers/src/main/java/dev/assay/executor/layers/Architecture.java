package dev.assay.executor.layers;

import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Spelling;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A list of layers that fit each other and the data. */
public record Architecture(List<Stage> stages) {
    private static final String PLACE = "model.layers";

    /**
     * Reads a model's definition.
     *
     * @throws InvalidModelException naming the place of the first mistake
     */
    public static Architecture of(ModelSpec spec) {
        requirePlainRows(spec);
        List<?> entries = entries(spec);
        List<Integer> shape = input(spec);
        List<Stage> stages = new ArrayList<>();
        long bytes = 0;
        for (int index = 0; index < entries.size(); index++) {
            LayerEntry entry = LayerEntry.of(index, entries.get(index));
            Stage stage = LayerCatalog.fit(entry, shape);
            for (WeightSlot slot : stage.slots()) {
                bytes += Shapes.elements(slot.shape()) * slot.type().bytes();
            }
            shape = stage.output();
            requireRoom(entry, bytes, shape);
            stages.add(stage);
        }
        Architecture architecture = new Architecture(List.copyOf(stages));
        if (architecture.parameters().isEmpty()) {
            throw new InvalidModelException(
                    PLACE,
                    "No layer has anything to train. Add one that has, such as {linear: " + spec.outputs() + "}.");
        }
        requireOutputs(stages.size() - 1, shape, spec);
        return architecture;
    }

    /** Every tensor of the weights, in the order of the layers. */
    public List<WeightSlot> slots() {
        return stages.stream().flatMap(stage -> stage.slots().stream()).toList();
    }

    /** The tensors that the optimizer changes. */
    public List<WeightSlot> parameters() {
        return slots().stream()
                .filter(slot -> slot.role() == WeightSlot.Role.PARAMETER)
                .toList();
    }

    /** Counts as PyTorch's {@code FlopCounterMode} does: matrix products and convolutions, and nothing else. */
    public ModelSummary summary() {
        long flops = 0;
        boolean inputNeedsGradient = false;
        for (Stage stage : stages) {
            // One product forward, one for the weight's gradient, and one for the input's if anything wants it.
            flops += 2 * stage.multiplyAdds() * (inputNeedsGradient ? 3 : 2);
            inputNeedsGradient |= !stage.slots().isEmpty();
        }
        long parameters = parameters().stream()
                .mapToLong(slot -> Shapes.elements(slot.shape()))
                .sum();
        List<String> buffers = slots().stream()
                .filter(slot -> slot.role() != WeightSlot.Role.PARAMETER)
                .map(WeightSlot::name)
                .sorted()
                .toList();
        return new ModelSummary(parameters, flops, buffers);
    }

    /** The same on every machine, as the Java platform specifies the algorithm of {@link Random}. */
    public Tensors initialWeights(long seed) {
        Random random = new Random(seed);
        Map<String, Tensor> weights = new HashMap<>();
        for (WeightSlot slot : slots()) {
            weights.put(slot.name(), slot.initialValue(random));
        }
        return new Tensors(weights);
    }

    private static void requirePlainRows(ModelSpec spec) {
        if (spec.tokens() > 0 || !spec.labelShape().isEmpty()) {
            throw new InvalidModelException(
                    "model",
                    "The data is " + (spec.tokens() > 0 ? "tokens" : "rows with several labels")
                            + ", which a list of layers cannot take. Write the model in PyTorch: model: {executor: pytorch, file: model.py}.");
        }
    }

    private static List<?> entries(ModelSpec spec) {
        for (String key : spec.definition().keySet()) {
            if (!key.equals("layers")) {
                throw new InvalidModelException(
                        "model." + key,
                        "The djl executor has no setting '" + key + "'. " + Spelling.suggest(key, List.of("layers")));
            }
        }
        Object layers = spec.definition().get("layers");
        if (layers instanceof List<?> entries) {
            return entries;
        }
        throw new InvalidModelException(
                PLACE,
                "The model needs a list of layers, but has " + LayerEntry.describe(layers)
                        + ". Write it like layers: [flatten, {linear: " + spec.outputs() + "}].");
    }

    private static List<Integer> input(ModelSpec spec) {
        List<Integer> shape = spec.inputShape();
        if (shape.isEmpty() || shape.stream().anyMatch(size -> size < 1) || Shapes.isTooLarge(shape)) {
            throw new InvalidModelException(
                    PLACE,
                    "No layer takes rows of the shape " + shape + ". Use data whose rows have at least one value and"
                            + " at most " + Shapes.MAXIMUM_MEGABYTES + " MB.");
        }
        return List.copyOf(shape);
    }

    private static void requireRoom(LayerEntry entry, long weightBytes, List<Integer> output) {
        if (weightBytes > Shapes.MAXIMUM_WEIGHT_MEGABYTES * 1_000_000) {
            throw entry.mistake("With this layer the weights pass the limit of " + Shapes.MAXIMUM_WEIGHT_MEGABYTES
                    + " MB. Use fewer units or filters, or pool before flatten.");
        }
        if (Shapes.isTooLarge(output)) {
            throw entry.mistake("This layer gives each row the shape " + output + ", which passes the limit of "
                    + Shapes.MAXIMUM_MEGABYTES + " MB. Use fewer filters, less padding or a longer stride.");
        }
    }

    private static void requireOutputs(int lastIndex, List<Integer> output, ModelSpec spec) {
        if (!output.equals(List.of(spec.outputs()))) {
            String needed = spec.classes() == 0
                    ? "regression predicts one number"
                    : "the data has " + spec.classes() + " classes";
            boolean flat = output.size() == 1;
            throw new InvalidModelException(
                    LayerEntry.placeOf(lastIndex),
                    "The model ends with " + (flat ? output.get(0) + " outputs" : "the shape " + output)
                            + ", but " + needed + ". End it with " + (flat ? "" : "flatten and ")
                            + "{linear: " + spec.outputs() + "}.");
        }
    }
}
