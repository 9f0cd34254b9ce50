package dev.assay.tensor;

import dev.assay.crypto.Sha256;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.util.List;

/** Room for blobs and tensors. A large buffer is a mapping of a temporary file, so no model has to fit in the heap. */
public final class Buffers {
    public static final int LARGEST = Integer.MAX_VALUE - 8;

    static final int LARGEST_ON_HEAP = 16 << 20;

    private Buffers() {}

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

    /** The remaining bytes as an array: the buffer's own if they are all of it, and else a copy. */
    public static byte[] toArray(ByteBuffer buffer) {
        if (buffer.hasArray() && buffer.arrayOffset() == 0 && buffer.array().length == buffer.remaining()) {
            return buffer.array();
        }
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    /** The bytes that remain in all the parts. */
    public static long size(List<ByteBuffer> parts) {
        return parts.stream().mapToLong(ByteBuffer::remaining).sum();
    }

    /** The hash of the parts' remaining bytes. Their positions stay. */
    public static Sha256 sha256(List<ByteBuffer> parts) {
        MessageDigest digest = Sha256.newDigest();
        parts.forEach(part -> digest.update(part.duplicate()));
        return Sha256.finish(digest);
    }

    static void requireFits(long bytes) {
        if (bytes > LARGEST) {
            throw new IllegalArgumentException("weights or a checkpoint of " + bytes
                    + " bytes are over the limit of 2 GiB. Use a smaller model, or an optimizer with less state.");
        }
    }
}
