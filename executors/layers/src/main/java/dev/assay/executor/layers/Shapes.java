package dev.assay.executor.layers;

import java.util.List;

/** Arithmetic on sizes that a job file chose, and that may therefore be absurd. */
final class Shapes {
    /** The weights are one blob, which holds up to 2 GiB. */
    static final long MAXIMUM_WEIGHT_MEGABYTES = 2_100;

    /** The most that one row may take on its way through the model. */
    static final long MAXIMUM_MEGABYTES = 500;

    static final long MAXIMUM_BYTES = MAXIMUM_MEGABYTES * 1_000_000;

    private Shapes() {}

    /** The number of elements. It stops growing far above any size that is allowed, so it cannot overflow. */
    static long elements(List<Integer> shape) {
        long elements = 1;
        for (int size : shape) {
            elements = Math.min(elements * size, Integer.MAX_VALUE);
        }
        return elements;
    }

    static boolean isTooLarge(List<Integer> shape) {
        return elements(shape) * Float.BYTES > MAXIMUM_BYTES;
    }
}
