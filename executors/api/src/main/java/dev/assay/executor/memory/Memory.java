package dev.assay.executor.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Room for blobs and tensors. A large buffer is a mapping of a temporary file, so no model has to fit in the heap. */
public final class Memory {
    public static final int LARGEST = Integer.MAX_VALUE - 8;
    public static final int LARGEST_ON_HEAP = 16 << 20;

    private Memory() {}

    /**
     * So many zeros, little-endian. The room is given back some time after the last view of it is dropped.
     *
     * @throws IllegalArgumentException beyond 2 GiB
     * @throws java.io.UncheckedIOException if the disk has no room
     */
    public static ByteBuffer allocate(long bytes) {
        requireFits(bytes);
        if (bytes <= LARGEST_ON_HEAP) {
            return ByteBuffer.allocate((int) bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
        try (ScratchFile file = new ScratchFile()) {
            file.appendZeros(bytes);
            return file.map();
        }
    }

    static void requireFits(long bytes) {
        if (bytes > LARGEST) {
            throw new IllegalArgumentException("weights or a checkpoint of " + bytes
                    + " bytes are over the limit of 2 GiB. Use a smaller model, or an optimizer with less state.");
        }
    }
}
