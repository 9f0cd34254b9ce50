package dev.assay.crypto;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Moves bytes between streams and buffers, on the heap or off it, with no copy of the whole. */
public final class BufferStreams {
    private static final int PIECE_BYTES = 64 << 10;

    private BufferStreams() {}

    /** Writes the remaining bytes, and leaves the buffer's position alone. */
    public static void write(ByteBuffer bytes, OutputStream out) throws IOException {
        if (bytes.hasArray()) {
            out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
            return;
        }
        ByteBuffer rest = bytes.duplicate();
        byte[] piece = new byte[Math.min(PIECE_BYTES, rest.remaining())];
        while (rest.hasRemaining()) {
            int length = Math.min(piece.length, rest.remaining());
            rest.get(piece, 0, length);
            out.write(piece, 0, length);
        }
    }

    /** Appends to the buffer until it is full or the stream ends. */
    public static void fill(ByteBuffer target, InputStream in) throws IOException {
        if (target.hasArray()) {
            int length = in.readNBytes(target.array(), target.arrayOffset() + target.position(), target.remaining());
            target.position(target.position() + length);
            return;
        }
        byte[] piece = new byte[PIECE_BYTES];
        while (target.hasRemaining()) {
            int length = in.read(piece, 0, Math.min(piece.length, target.remaining()));
            if (length < 0) {
                return;
            }
            target.put(piece, 0, length);
        }
    }
}
