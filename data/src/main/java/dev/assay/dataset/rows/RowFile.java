package dev.assay.dataset.rows;

import dev.assay.dataset.files.Excerpt;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.ObjIntConsumer;
import org.apache.commons.io.IOUtils;

/** Rows of one width in a temporary file. They are little-endian, and each ends in its label. */
public final class RowFile implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 18;

    private final Path folder;
    private final FileChannel channel;
    private final OutputStream pending;
    private int rowBytes;
    private int rows;

    /** On Unix the file is its user's alone and is unlinked as it opens, so even a kill leaves no plaintext behind. */
    public RowFile(Path folder) {
        this.folder = folder;
        try {
            Path file = Files.createTempFile(Files.createDirectories(folder), "rows", null);
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            pending = new BufferedOutputStream(Channels.newOutputStream(channel), BLOCK_BYTES);
        } catch (IOException e) {
            throw failure(e);
        }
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
        return channel.isOpen();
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
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** All rows are appended before any is read. */
    void append(ByteBuffer row) {
        rows++;
        rowBytes = row.limit();
        try {
            pending.write(row.array(), row.arrayOffset(), rowBytes);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    ByteBuffer read(int first, int count) {
        ByteBuffer block = buffer(count * rowBytes);
        try {
            pending.flush();
            IOUtils.readFully(channel.position((long) first * rowBytes), block);
        } catch (IOException e) {
            throw failure(e);
        }
        return block.flip();
    }

    private UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "The dataset's rows cannot be kept in " + Excerpt.of(folder) + " (" + cause
                        + "). Check that the folder is writable and has space.",
                cause);
    }
}
