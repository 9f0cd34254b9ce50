package dev.assay.tensor;

import dev.assay.crypto.Sha256;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/** Reads blobs that lie in one buffer or in several. */
public final class Buffers {
    private Buffers() {}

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
}
