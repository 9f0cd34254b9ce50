package dev.assay.dataset;

import com.google.common.primitives.Floats;
import dev.assay.executor.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Some rows, decrypted: a version byte, a byte for the kind of value, then the rows as {@link Schema} lays them out. A
 * record's row follows its length.
 */
public final class Chunk {
    private static final byte VERSION = 1;
    private static final byte PIXELS = 'p';
    private static final byte RECORDS = 'r';
    private static final int HEADER_BYTES = 2;
    private static final float[] PIXEL_VALUES = Floats.toArray(
            IntStream.range(0, 256).mapToObj(value -> value / 255f).toList());

    private final byte[] bytes;
    private final ByteBuffer view;
    /** Where each record's length stands. */
    private final int[] recordStarts;

    public Chunk(byte[] bytes) {
        if (bytes.length < HEADER_BYTES || bytes[0] != VERSION) {
            throw new InvalidDataException("a chunk was packed by a newer Assay. Upgrade this one.");
        }
        this.bytes = bytes;
        this.view = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        this.recordStarts = bytes[1] == RECORDS ? recordStarts(view) : new int[0];
    }

    public static byte[] encode(Schema schema, Dataset.Split split, int[] rows) {
        byte kind =
                switch (schema.storage()) {
                    case PIXEL -> PIXELS;
                    case FLOAT -> 'f';
                    case TOKEN -> 't';
                    case RECORD -> RECORDS;
                };
        int[] lengths =
                Arrays.stream(rows).map(row -> split.rowBytes(row, schema)).toArray();
        int prefix = kind == RECORDS ? Integer.BYTES : 0;
        int size = Arrays.stream(lengths).map(length -> prefix + length).reduce(HEADER_BYTES, Math::addExact);
        ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        bytes.put(VERSION).put(kind);
        for (int i = 0; i < rows.length; i++) {
            if (kind == RECORDS) {
                bytes.putInt(lengths[i]);
            }
            split.copyRow(rows[i], bytes);
        }
        return bytes.array();
    }

    public int size() {
        return bytes.length;
    }

    /** Returns a record's text, and appends its label. */
    byte[] copyRecord(int row, DataType labelType, ByteBuffer labels) {
        int text = recordStarts[row] + Integer.BYTES;
        int label = text + view.getInt(recordStarts[row]) - Integer.BYTES;
        copy(label - HEADER_BYTES, 1, labelType, labels);
        return Arrays.copyOfRange(bytes, text, label);
    }

    private static int[] recordStarts(ByteBuffer chunk) {
        IntStream.Builder starts = IntStream.builder();
        int start = HEADER_BYTES;
        while (start < chunk.limit()) {
            int left = chunk.limit() - start - Integer.BYTES;
            int length = left < 0 ? 0 : chunk.getInt(start);
            if (length < Integer.BYTES || length > left) {
                throw new InvalidDataException("a chunk of records is damaged. Pack the data again.");
            }
            starts.add(start);
            start += Integer.BYTES + length;
        }
        return starts.build().toArray();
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
