package dev.assay.dataset;

import com.google.common.primitives.Floats;
import dev.assay.executor.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Some rows, decrypted: a version byte, a byte for the kind of value, then the rows as {@link Schema} lays them out. */
public final class Chunk {
    private static final byte VERSION = 1;
    private static final byte PIXELS = 'p';
    private static final int HEADER_BYTES = 2;
    private static final float[] PIXEL_VALUES = Floats.toArray(
            IntStream.range(0, 256).mapToObj(value -> value / 255f).toList());

    private final byte[] bytes;
    private final ByteBuffer view;

    public Chunk(byte[] bytes) {
        if (bytes.length < HEADER_BYTES || bytes[0] != VERSION) {
            throw new InvalidDataException("a chunk was packed by a newer Assay. Upgrade this one.");
        }
        this.bytes = bytes;
        this.view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static byte[] encode(Schema schema, Dataset.Split split, int[] rows) {
        byte kind =
                switch (schema.storage()) {
                    case PIXEL -> PIXELS;
                    case FLOAT -> 'f';
                    case TOKEN -> 't';
                };
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + rows.length * schema.rowBytes());
        bytes.put(VERSION).put(kind);
        Arrays.stream(rows).forEach(row -> split.copyRow(row, bytes));
        return bytes.array();
    }

    public int size() {
        return bytes.length;
    }

    boolean hasPixels() {
        return bytes[1] == PIXELS;
    }

    /** Appends as many pixels as the scratch array holds, as floats. The start counts bytes from the first row's. */
    void copyPixels(int start, float[] scratch, ByteBuffer target) {
        for (int i = 0; i < scratch.length; i++) {
            scratch[i] = PIXEL_VALUES[bytes[HEADER_BYTES + start + i] & 0xff];
        }
        target.asFloatBuffer().put(scratch);
        target.position(target.position() + scratch.length * Float.BYTES);
    }

    /** Appends so many floats as they are, or integers as longs. */
    void copy(int start, int count, DataType type, ByteBuffer target) {
        if (type == DataType.F32) {
            target.put(bytes, HEADER_BYTES + start, count * Float.BYTES);
            return;
        }
        for (int i = 0; i < count; i++) {
            target.putLong(view.getInt(HEADER_BYTES + start + i * Integer.BYTES));
        }
    }
}
