package dev.assay.dataset.rows;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Rows of one width in a temporary file. They are little-endian, and each ends in its label. */
public final class RowFile implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 18;

    private final Path folder;
    private final SpoolFile file;
    private @Nullable SpoolFile texts;
    private int rowBytes;
    private int rows;

    public RowFile(Path folder) {
        this.folder = folder;
        this.file = new SpoolFile(folder);
    }

    public static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static int label(ByteBuffer row) {
        return row.getInt(row.limit() - Integer.BYTES);
    }

    public int rows() {
        return rows;
    }

    /** An interrupted read closes the file too. */
    public boolean isOpen() {
        return file.isOpen() && (texts == null || texts.isOpen());
    }

    /** Each row's class index. Not for regression. */
    public int[] labels() {
        int[] labels = new int[rows];
        forEach((row, index) -> labels[index] = label(row));
        return labels;
    }

    /** Visits each row with its index, in order. */
    public void forEach(ObjIntConsumer<ByteBuffer> visitor) {
        int perBlock = Math.max(1, BLOCK_BYTES / rowBytes);
        for (int first = 0; first < rows; first += perBlock) {
            int count = Math.min(perBlock, rows - first);
            ByteBuffer block = read(first, count);
            for (int i = 0; i < count; i++) {
                visitor.accept(block.slice(i * rowBytes, rowBytes).order(ByteOrder.LITTLE_ENDIAN), first + i);
            }
        }
    }

    @Override
    public void close() {
        try (file) {
            if (texts != null) {
                texts.close();
            }
        }
    }

    /** A second file, for what rows refer to because it has no fixed width. It is closed with this one. */
    SpoolFile texts() {
        if (texts == null) {
            texts = new SpoolFile(folder);
        }
        return texts;
    }

    /** All rows are appended before any is read. */
    void append(ByteBuffer row) {
        rows++;
        rowBytes = row.limit();
        file.append(row);
    }

    ByteBuffer read(int first, int count) {
        return file.read((long) first * rowBytes, buffer(count * rowBytes));
    }
}
