package dev.assay.executor;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An open model, used by one thread at a time. Several may be open and in use in one process.
 *
 * <p>Every result is a function of the arguments alone, bit for bit, on any machine with the same numeric profile.
 */
public interface Model extends AutoCloseable {
    /** The weights before any training. */
    Tensors initialWeights(long seed);

    /**
     * Takes the steps in order from the given state, and returns the state that they lead to. When {@code start} is
     * the very object that the last call returned, the model need not load it again. What the iterator throws passes
     * through unchanged: that is how a task is cancelled.
     *
     * @throws ModelException if the state does not fit the model, or a step fails
     */
    Checkpoint runSegment(Checkpoint start, Iterator<Step> steps);

    /** How the last segment went, if the model keeps count. It is only shown. */
    default Optional<SegmentReport> lastSegment() {
        return Optional.empty();
    }

    /** Scores the weights on the batches, in evaluation mode. */
    Evaluation evaluate(Tensors weights, Iterator<Batch> batches);

    /** The model's own figures for these batches, by name. A model that has none reads no batch. */
    default Map<String, Double> metrics(Tensors weights, Iterator<Batch> batches) {
        return Map.of();
    }

    /** The outputs in evaluation mode: {@code F32} of the shape {@code [rows, labelShape..., outputs]}. */
    Tensor predict(Tensors weights, Tensor inputs);

    /**
     * The file that the model's own prediction function makes of one row, with all randomness taken from the seed.
     *
     * @param row a batch of one
     * @param classNames by index; for a model of characters, its vocabulary
     * @throws ModelException if the model has no such function, or it fails
     */
    default byte[] generate(Tensors weights, Tensor row, long seed, List<String> classNames) {
        throw new ModelException("It has no function of its own that makes files. Ask for its scores.");
    }

    /**
     * The model in evaluation mode as an ONNX file of operator set 17. Its one input and its one output are those of
     * {@link #predict}, for any number of rows, and every name in it starts with {@code model/}.
     *
     * @param rows some inputs to trace it on, of two rows or more
     * @throws ModelException if it cannot be written so
     */
    default byte[] toOnnx(Tensors weights, Tensor rows) {
        throw new ModelException("Its executor does not write ONNX.");
    }

    @Override
    void close();
}
