package dev.assay.dataset;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Some rows, decrypted: a version byte, a byte for the kind of value, then the rows as {@link Schema} lays them out. */
public final class Chunk {
    private static final byte VERSION = 1;
    private static final byte PIXELS = 'p';
    private static final byte FLOATS = 'f';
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

    static byte[] encode(Schema schema, Dataset.Split split, int[] rows) {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + rows.length * schema.rowBytes());
        bytes.put(VERSION).put(schema.storage() == Schema.Storage.PIXEL ? PIXELS : FLOATS);
        for (int row : rows) {
            split.copyRow(row, bytes);
        }
        return bytes.array();
    }

    public int size() {
        return bytes.length;
    }

    /** Writes a row's inputs into the array from the offset on, and returns its label. */
    int read(int row, int values, float[] inputs, int offset) {
        int width = bytes[1] == PIXELS ? values : values * Float.BYTES;
        int start = HEADER_BYTES + row * (width + Integer.BYTES);
        if (bytes[1] == PIXELS) {
            for (int i = 0; i < values; i++) {
                inputs[offset + i] = PIXEL_VALUES[bytes[start + i] & 0xff];
            }
        } else {
            for (int i = 0; i < values; i++) {
                inputs[offset + i] = view.getFloat(start + i * Float.BYTES);
            }
        }
        return view.getInt(start + width);
    }
}
