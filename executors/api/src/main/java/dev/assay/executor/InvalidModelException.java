package dev.assay.executor;

/** The model's definition is wrong, or does not fit the data. */
public final class InvalidModelException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String place;
    private final boolean onMadeUpRows;

    /**
     * Names a mistake.
     *
     * @param place where in the job file, such as {@code model.layers[2].linear}
     * @param problem the cause and the way out
     */
    public InvalidModelException(String place, String problem) {
        this(place, problem, false);
    }

    /** {@code onMadeUpRows} is whether the model was built and then failed on those, so that others may do. */
    public InvalidModelException(String place, String problem, boolean onMadeUpRows) {
        super(problem);
        this.place = place;
        this.onMadeUpRows = onMadeUpRows;
    }

    public boolean onMadeUpRows() {
        return onMadeUpRows;
    }

    public String place() {
        return place;
    }
}
