package dev.assay.dataset.rows;

import dev.assay.dataset.files.Excerpt;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;

/** A temporary file that is appended to, and read at any offset. For one thread at a time. */
final class SpoolFile implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 18;

    private final Path folder;
    private final FileChannel channel;
    private final OutputStream pending;
    private long size;

    /** On Unix the file is its user's alone and is unlinked as it opens, so even a kill leaves no plaintext behind. */
    SpoolFile(Path folder) {
        this.folder = folder;
        try {
            Path file = Files.createTempFile(Files.createDirectories(folder), "rows", null);
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            pending = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    long size() {
        return size;
    }

    /** An interrupted read closes the file too. */
    boolean isOpen() {
        return channel.isOpen();
    }

    /** Takes the bytes up to the buffer's limit. All are appended before any is read. */
    void append(ByteBuffer bytes) {
        size += bytes.limit();
        try {
            pending.write(bytes.array(), bytes.arrayOffset(), bytes.limit());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Fills the buffer, and returns it ready to be read. */
    ByteBuffer read(long offset, ByteBuffer target) {
        try {
            pending.flush();
            IOUtils.readFully(channel.position(offset), target);
        } catch (IOException e) {
            throw failure(e);
        }
        return target.flip();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "The dataset's rows cannot be kept in " + Excerpt.of(folder) + " (" + cause
                        + "). Check that the folder is writable and has space.",
                cause);
    }
}
