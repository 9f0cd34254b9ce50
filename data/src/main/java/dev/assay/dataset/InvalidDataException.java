package dev.assay.dataset;

/** A dataset cannot be read. The message names the file, the place, the cause and the way out. */
public final class InvalidDataException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Fault fault;
    private final String position;

    public InvalidDataException(String message) {
        this(message, Fault.OTHER, "");
    }

    public InvalidDataException(String message, Throwable cause) {
        this(message);
        initCause(cause);
    }

    public InvalidDataException(String message, Fault fault, String position) {
        super(message);
        this.fault = fault;
        this.position = position;
    }

    public Fault fault() {
        return fault;
    }

    /** Such as "line 3, column 2", or empty. Unlike the message, it holds nothing of the files but these numbers. */
    public String position() {
        return position;
    }
}
