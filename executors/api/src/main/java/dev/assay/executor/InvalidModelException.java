package dev.assay.executor;

/** The model's definition is wrong, or does not fit the data. */
public final class InvalidModelException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String place;

    /**
     * Names a mistake.
     *
     * @param place where in the job file, such as {@code model.layers[2].linear}
     * @param problem the cause and the way out
     */
    public InvalidModelException(String place, String problem) {
        super(problem);
        this.place = place;
    }

    public String place() {
        return place;
    }
}
