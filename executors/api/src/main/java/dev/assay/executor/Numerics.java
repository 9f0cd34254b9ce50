package dev.assay.executor;

/**
 * How a process computes. Any of these may change the bits, and an engine may fix them for the life of the process.
 *
 * @param device {@code cpu} or {@code cuda:N}
 * @param portable whether to keep to instructions that unlike CPUs share, at a cost in speed
 */
public record Numerics(String device, int threads, boolean portable) {
    public static final Numerics DEFAULT = new Numerics("cpu", 1, false);

    /** The version of exact arithmetic that a new job gets. In that, none of a process's numerics changes a bit. */
    public static final int EXACT = 1;

    public Numerics {
        if (!device.matches("cpu|cuda:\\d{1,3}")) {
            throw new IllegalArgumentException(
                    "the device must be cpu or cuda:N, such as cuda:0, not '" + device + "'");
        }
        if (threads < 1) {
            throw new IllegalArgumentException("the number of threads must be at least 1, not " + threads);
        }
    }

    /** The device without its number: {@code cpu} or {@code cuda}. */
    public String deviceKind() {
        return device.replaceFirst(":.*", "");
    }
}
