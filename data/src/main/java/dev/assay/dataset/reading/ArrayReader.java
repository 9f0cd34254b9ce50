package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import dev.assay.tensor.Half;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Streams a NumPy array's values in row-major order, however they are stored. */
final class ArrayReader implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;

    private final Place place;
    private final InputStream stream;
    private final ArrayHeader header;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private long unreadBytes;
    private long delivered;

    private ArrayReader(Place place, InputStream stream, ArrayHeader header) {
        this.place = place;
        this.stream = stream;
        this.header = header;
        this.unreadBytes = header.values() * header.itemBytes();
    }

    static ArrayReader open(ArrayFile file) {
        try {
            InputStream stream = file.open();
            try {
                return new ArrayReader(file.place(), stream, ArrayHeader.read(stream, file.place()));
            } catch (IOException | RuntimeException e) {
                stream.close();
                throw e;
            }
        } catch (IOException e) {
            throw damaged(file.place(), e);
        }
    }

    static ArrayHeader header(ArrayFile file) {
        try (ArrayReader reader = open(file)) {
            return reader.header;
        }
    }

    ArrayHeader header() {
        return header;
    }

    /** Where the last value came from. Rows count from 0, as in NumPy. */
    Place place() {
        return place.row(Math.max(0, delivered - 1) / header.rowValues());
    }

    /** The next number. Adding zero turns -0 into 0, so that both hash alike. */
    double next() {
        if (header.isText()) {
            throw place.refuse("it holds text, and inputs must be numbers", "Save mixed columns as a CSV table.");
        }
        int at = advance();
        int bytes = header.itemBytes();
        if (header.kind() == 'f') {
            double value = bytes == 2
                    ? Half.toFloat(block.getShort(at))
                    : bytes == 4 ? block.getFloat(at) : block.getDouble(at);
            if (Math.abs(value) > Float.MAX_VALUE) {
                throw place().refuse(
                                "the value " + value + " is too large for a 32-bit float",
                                "Correct it, or remove the row.");
            }
            return Double.isNaN(value) ? Double.NaN : value + 0.0;
        }
        long value =
                switch (bytes) {
                    case 1 -> block.get(at);
                    case 2 -> block.getShort(at);
                    case 4 -> block.getInt(at);
                    default -> block.getLong(at);
                };
        return value >= 0 || header.kind() == 'i'
                ? (double) value
                : (double) value + Math.scalb(1.0, bytes * Byte.SIZE);
    }

    /** The next value of an array of text. */
    String nextText() {
        byte[] item = new byte[header.itemBytes()];
        int at = advance();
        block.get(at, item);
        Charset charset = header.kind() == 'S'
                ? StandardCharsets.UTF_8
                : Charset.forName(header.order() == ByteOrder.BIG_ENDIAN ? "UTF-32BE" : "UTF-32LE");
        String padded = new String(item, charset);
        int end = padded.length();
        while (end > 0 && padded.charAt(end - 1) == 0) {
            end--;
        }
        return Names.unpad(padded.substring(0, end));
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw damaged(place, e);
        }
    }

    /** Returns where the next value lies in the block. */
    private int advance() {
        int bytes = header.itemBytes();
        if (header.columnMajor() && header.shape().size() > 1) {
            if (delivered == 0) {
                loadWhole();
            }
            return columnMajorIndex(delivered++) * bytes;
        }
        if (!block.hasRemaining()) {
            load((int) Math.min(unreadBytes, (long) BLOCK_BYTES / bytes * bytes));
        }
        delivered++;
        return block.position(block.position() + bytes).position() - bytes;
    }

    private int columnMajorIndex(long rowMajorIndex) {
        long rest = rowMajorIndex;
        long index = 0;
        for (int axis = header.shape().size() - 1; axis >= 0; axis--) {
            long size = header.shape().get(axis);
            index = index * size + rest % size;
            rest /= size;
        }
        return (int) index;
    }

    private void loadWhole() {
        if (unreadBytes > Limits.WHOLE_FILE_BYTES) {
            throw place.refuse(
                    "it is in Fortran order and over the limit of " + Limits.WHOLE_FILE_BYTES + " bytes for that",
                    "Save numpy.ascontiguousarray of it.");
        }
        load((int) unreadBytes);
    }

    private void load(int bytes) {
        try {
            block = ByteBuffer.wrap(stream.readNBytes(bytes)).order(header.order());
            unreadBytes -= bytes;
            // Reaching the end is also what compares a checksum.
            if (block.capacity() < bytes || (unreadBytes == 0 && stream.readNBytes(1).length > 0)) {
                throw place.refuse(
                        (block.capacity() < bytes ? "it is truncated before the end of" : "it goes on after")
                                + " the shape " + header.shape() + " that its header claims",
                        ArrayHeader.SAVE_AGAIN);
            }
        } catch (IOException e) {
            throw damaged(place, e);
        }
    }

    private static InvalidDataException damaged(Place place, IOException cause) {
        return place.refuse("its data is truncated or corrupt", ArrayHeader.SAVE_AGAIN, cause);
    }
}
