package dev.assay.executor.process;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.InvalidModelException;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.ModelSummary;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Tries a model on made-up rows. Code can keep state that no checkpoint holds, and a replay would then convict an honest host. */
final class DeterminismCheck {
    private static final int ROWS = 4;
    private static final int STEPS = 3;
    private static final int MOST_STATE_FOR_EACH_WEIGHT = 4;
    private static final int ROOM_FOR_COUNTERS = 1 << 16;
    private static final double LEARNING_RATE = 0.001;

    private DeterminismCheck() {}

    /** Returns the model's size, or throws {@link ModelException}. */
    static ModelSummary run(ChildModel model, ModelSpec spec, String place) {
        Random random = new Random(0);
        List<Step> steps = IntStream.range(0, STEPS)
                .mapToObj(index -> new Step(
                        index,
                        index,
                        LEARNING_RATE,
                        spec.madeUpBatch(Objects.requireNonNullElse(spec.trialRows(), ROWS), random)))
                .toList();
        Batch batch = steps.get(0).batch();
        Checkpoint start = Checkpoint.fresh(model.initialWeights(0));
        start.weights().byName().forEach(DeterminismCheck::requireFinite);
        requireSame(
                start.weights(),
                model.initialWeights(0),
                "when the model is built again with the same seed. Draw only from the framework's own generator, and do not seed it from the clock.");

        List<Step> first = steps.subList(0, 1);
        List<Step> rest = steps.subList(1, STEPS);
        Checkpoint middle;
        try {
            middle = model.runSegment(start, first.iterator());
        } catch (ModelException e) {
            throw new InvalidModelException(place, String.valueOf(e.getMessage()), /* onMadeUpRows= */ true);
        }
        Checkpoint end = model.runSegment(middle, rest.iterator());
        requireRoom(end);
        model.evaluate(end.weights(), List.of(batch).iterator());
        String replayed =
                "when the same steps are taken again, so no work on this model could be verified. Keep all that changes in parameters and persistent buffers, and draw only from the framework's own generator.";
        requireSame(end.weights(), model.runSegment(middle, rest.iterator()).weights(), replayed);
        requireSame(middle.weights(), model.runSegment(start, first.iterator()).weights(), replayed);
        requireSame(
                end.weights(),
                model.runSegment(middle, rest.iterator(), /* reload= */ true).weights(),
                "when a newly built model goes on from a checkpoint, as a verifier's does, so no work on this model could be verified. Look for a value that is made in the first forward pass and kept: make it when the model is built, or keep it in a persistent buffer.");
        return model.measure(batch);
    }

    /** The gateway would take no such checkpoint from any host. */
    private static void requireRoom(Checkpoint state) {
        if (bytes(state.optimizer()) > MOST_STATE_FOR_EACH_WEIGHT * bytes(state.weights()) + ROOM_FOR_COUNTERS) {
            throw new ModelException(
                    "The optimizer's state has over four times the bytes of the weights, which no checkpoint can hold. Use one that keeps less.");
        }
    }

    private static long bytes(Tensors tensors) {
        return tensors.byName().values().stream()
                .mapToLong(tensor -> tensor.data().remaining())
                .sum();
    }

    private static void requireFinite(String name, Tensor tensor) {
        if (tensor.type() == DataType.F32) {
            for (float value : tensor.toFloats()) {
                if (!Float.isFinite(value)) {
                    throw new ModelException(
                            name + " starts with the value " + value
                                    + ", and weights that are not finite cannot be averaged or screened. "
                                    + (name.matches(".*\\.(min|max)_val")
                                            ? "It is an observer of quantisation-aware training, which Assay cannot run. Train without it, and quantise the result."
                                            : "If it is a constant, such as a mask, keep it out of the state (persistent=False)."));
                }
            }
        }
    }

    private static void requireSame(Tensors first, Tensors second, String when) {
        first.byName().forEach((name, tensor) -> {
            if (!tensor.equals(second.byName().get(name))) {
                throw new ModelException(name + " comes out differently " + when);
            }
        });
    }
}
