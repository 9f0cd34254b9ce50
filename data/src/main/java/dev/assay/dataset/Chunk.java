package dev.assay.dataset;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Some rows, decrypted: a version byte, a byte for the kind of value, then the rows as {@link Schema} lays them out. */
public final class Chunk {
    private static final byte VERSION = 1;
    private static final byte PIXELS = 'p';
    private static final byte FLOATS = 'f';
    private static final byte TOKENS = 't';
    private static final int HEADER_BYTES = 2;
    private static final float[] PIXEL_VALUES = new float[256];

    static {
        for (int value = 0; value < PIXEL_VALUES.length; value++) {
            PIXEL_VALUES[value] = value / 255f;
        }
    }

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
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + rows.length * schema.rowBytes());
        bytes.put(VERSION)
                .put(
                        switch (schema.storage()) {
                            case PIXEL -> PIXELS;
                            case FLOAT -> FLOATS;
                            case TOKEN -> TOKENS;
                        });
        for (int row : rows) {
            split.copyRow(row, bytes);
        }
        return bytes.array();
    }

    public int size() {
        return bytes.length;
    }

    /** The bytes that so many input values take. */
    int inputBytes(int values) {
        return bytes[1] == PIXELS ? values : values * Float.BYTES;
    }

    /** Fills the array with real inputs. The start counts bytes from the first row's. */
    void readInputs(int start, float[] target) {
        if (bytes[1] != PIXELS) {
            readFloats(start, target.length, target, 0);
            return;
        }
        for (int i = 0; i < target.length; i++) {
            target[i] = PIXEL_VALUES[bytes[HEADER_BYTES + start + i] & 0xff];
        }
    }

    void readFloats(int start, int count, float[] target, int offset) {
        for (int i = 0; i < count; i++) {
            target[offset + i] = view.getFloat(HEADER_BYTES + start + i * Float.BYTES);
        }
    }

    void readIntegers(int start, int count, long[] target, int offset) {
        for (int i = 0; i < count; i++) {
            target[offset + i] = view.getInt(HEADER_BYTES + start + i * Integer.BYTES);
        }
    }
}
