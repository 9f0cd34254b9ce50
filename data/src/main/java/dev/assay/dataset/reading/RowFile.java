package dev.assay.dataset.reading;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.ObjIntConsumer;

/** Rows of one width in a temporary file. They are little-endian, and each ends in its label. */
final class RowFile implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 18;

    private final Path folder;
    private final FileChannel channel;
    private ByteBuffer pending = ByteBuffer.allocate(0);
    private int rowBytes;
    private int rows;

    private RowFile(Path folder, FileChannel channel) {
        this.folder = folder;
        this.channel = channel;
    }

    /** On Unix the file is its user's alone and is unlinked as it opens, so even a kill leaves no plaintext behind. */
    static RowFile create(Path folder) {
        try {
            Path file = Files.createTempFile(Files.createDirectories(folder), "rows", null);
            return new RowFile(
                    folder,
                    FileChannel.open(
                            file,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE));
        } catch (IOException e) {
            throw failure(folder, e);
        }
    }

    static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static int label(ByteBuffer row) {
        return row.getInt(row.limit() - Integer.BYTES);
    }

    int rows() {
        return rows;
    }

    /** An interrupted read closes the file too. */
    boolean isOpen() {
        return channel.isOpen();
    }

    /** The first row sets the width of all. */
    void append(ByteBuffer row) {
        if (rows == 0) {
            rowBytes = row.limit();
            pending = buffer(rowsPerBlock() * rowBytes);
        }
        pending.put(row.slice(0, rowBytes));
        rows++;
        if (!pending.hasRemaining()) {
            flush();
        }
    }

    ByteBuffer read(int index) {
        return read(index, 1);
    }

    /** Visits each row with its index, in order. */
    void forEach(ObjIntConsumer<ByteBuffer> visitor) {
        for (int first = 0; first < rows; first += rowsPerBlock()) {
            int count = Math.min(rowsPerBlock(), rows - first);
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
            throw failure(folder, e);
        }
    }

    private int rowsPerBlock() {
        return Math.max(1, BLOCK_BYTES / rowBytes);
    }

    private ByteBuffer read(int first, int count) {
        flush();
        ByteBuffer block = buffer(count * rowBytes);
        try {
            while (block.hasRemaining()) {
                if (channel.read(block, (long) first * rowBytes + block.position()) < 0) {
                    throw new EOFException("the temporary file ends early");
                }
            }
        } catch (IOException e) {
            throw failure(folder, e);
        }
        return block.flip();
    }

    private void flush() {
        pending.flip();
        try {
            while (pending.hasRemaining()) {
                channel.write(pending);
            }
        } catch (IOException e) {
            throw failure(folder, e);
        }
        pending.clear();
    }

    private static UncheckedIOException failure(Path folder, IOException cause) {
        return new UncheckedIOException(
                "The dataset's rows cannot be kept in " + Excerpt.of(folder) + " (" + cause
                        + "). Check that the folder is writable and has space.",
                cause);
    }
}
