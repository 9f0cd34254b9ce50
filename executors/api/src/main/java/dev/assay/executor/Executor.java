package dev.assay.executor;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A way to train models, found through {@link java.util.ServiceLoader}. Making one must be cheap and load no engine. */
public interface Executor {
    /** What a job's {@code model.executor} calls it. */
    String name();

    /** Whether a job's model is code that this executor runs. A host serves such an executor only if it names it. */
    default boolean runsOwnersCode() {
        return false;
    }

    /** Whether its models heed {@link Optimizer#microBatchSize}. */
    default boolean accumulatesGradients() {
        return false;
    }

    /** Whether its models heed {@link ModelSpec#classWeights}. */
    default boolean weighsClasses() {
        return false;
    }

    /** Whether its models heed {@link ModelSpec#exact}. */
    default boolean computesExactly() {
        return false;
    }

    /**
     * Runs the test vectors of exact arithmetic, as is done before any exact work.
     *
     * @throws IllegalStateException if this machine gets other results
     */
    default void checkExactArithmetic(Numerics numerics) {
        throw new IllegalStateException("the " + name() + " executor has no exact arithmetic.");
    }

    /**
     * Returns the definition with the content of the files that it names, since no other machine can read them. This is
     * called once, where the job file is read, and runs none of the owner's code. The result travels in the clear with
     * every task, so keep it to a few kilobytes.
     *
     * @param files turns a path in the job file into one on this machine
     * @throws InvalidModelException if a file is missing or too large
     */
    default Map<String, Object> inline(Map<String, Object> definition, Function<String, Path> files) {
        return definition;
    }

    /**
     * Checks a model's definition against the data. If the model is the owner's code, this runs it.
     *
     * @throws InvalidModelException naming the place of the first mistake
     */
    ModelSummary check(ModelSpec spec);

    /** Starts the engine, or throws with what is missing and how to get it. Calling this again is cheap. */
    void start(Numerics numerics);

    /** What an operator should know even though the engine starts, with the way out. {@code assay doctor} shows it. */
    default Optional<String> caveat() {
        return Optional.empty();
    }

    /** Opens a model that passed {@link #check}, starting the engine if need be. The caller closes it. */
    Model open(ModelSpec spec, Numerics numerics);

    /** Frees whatever is kept only to make the next {@link #open} quick. Models that are open go on working. */
    default void release() {}
}
