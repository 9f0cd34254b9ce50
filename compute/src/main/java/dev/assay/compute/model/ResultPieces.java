package dev.assay.compute.model;

import dev.assay.workflow.inference.Computation;
import dev.assay.workflow.inference.Part;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A part's result: one piece for each batch, which is its rows' scores as little-endian floats, or a file. It is stored
 * as the version, then each piece after its length, with both numbers as four big-endian bytes.
 */
public final class ResultPieces {
    private static final int VERSION = 1;

    private ResultPieces() {}

    public static byte[] encode(List<byte[]> pieces) {
        ByteBuffer bytes = ByteBuffer.allocate(pieces.stream()
                        .mapToInt(piece -> Integer.BYTES + piece.length)
                        .reduce(Integer.BYTES, Math::addExact))
                .putInt(VERSION);
        pieces.forEach(piece -> bytes.putInt(piece.length).put(piece));
        return bytes.array();
    }

    /** Empty unless the bytes, which a host chose, have the layout of this part's result. */
    public static Optional<List<byte[]>> decode(byte[] encoded, Computation computation, Part part) {
        ByteBuffer bytes = ByteBuffer.wrap(encoded);
        if (bytes.remaining() < Integer.BYTES || bytes.getInt() != VERSION) {
            return Optional.empty();
        }
        List<byte[]> pieces = new ArrayList<>();
        for (int from = 0; from < part.rows(); from += computation.batchRows()) {
            long full = computation.outputBytes(Math.min(computation.batchRows(), part.rows() - from));
            int length = bytes.remaining() < Integer.BYTES ? -1 : bytes.getInt();
            if (length < (computation.files() ? 0 : full) || length > full || length > bytes.remaining()) {
                return Optional.empty();
            }
            byte[] piece = new byte[length];
            bytes.get(piece);
            pieces.add(piece);
        }
        return bytes.hasRemaining() ? Optional.empty() : Optional.of(pieces);
    }
}
