package dev.assay.executor;

/** A way to train models, found through {@link java.util.ServiceLoader}. Making one must be cheap and load no engine. */
public interface Executor {
    /** What a job's {@code model.executor} calls it. */
    String name();

    /** Whether a job's model is code that this executor runs. A host serves such an executor only if it names it. */
    default boolean runsOwnersCode() {
        return false;
    }

    /**
     * Checks a model's definition against the data, without training.
     *
     * @throws InvalidModelException naming the place of the first mistake
     */
    ModelSummary check(ModelSpec spec);

    /** Starts the engine, or throws with what is missing and how to get it. Calling this again is cheap. */
    void start(Numerics numerics);

    /** Opens a model that passed {@link #check}, starting the engine if need be. The caller closes it. */
    Model open(ModelSpec spec, Numerics numerics);
}
