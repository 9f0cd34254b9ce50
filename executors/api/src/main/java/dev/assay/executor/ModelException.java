package dev.assay.executor;

/**
 * The model could not compute on what it was given, and would fail alike on any machine. An executor throws anything
 * else for the troubles of one machine, such as a missing device or too little memory.
 */
public final class ModelException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ModelException(String message) {
        super(message);
    }

    public ModelException(String message, Throwable cause) {
        super(message, cause);
    }
}
