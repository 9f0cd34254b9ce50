package dev.assay.crypto;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Writes a file through a draft, so that a reader, or a kill, never meets half of one. */
public final class AtomicFile {
    private AtomicFile() {}

    /** Replaces the file. A power cut may lose the write. */
    public static void write(Path file, byte[] bytes) throws IOException {
        write(file, ByteBuffer.wrap(bytes));
    }

    public static void write(Path file, ByteBuffer bytes) throws IOException {
        publish(file.resolveSibling("." + UUID.randomUUID() + ".tmp"), bytes, file, false, true);
    }

    /** Replaces the file once the bytes are on the disk. Drafts lie in a folder of the same file system. */
    public static void writeDurably(Path file, ByteBuffer bytes, Path drafts) throws IOException {
        publish(drafts.resolve(UUID.randomUUID().toString()), bytes, file, true, true);
    }

    /** Makes a durable file that only its user can read, unless there is one: of processes that race, the first wins. */
    public static void createPrivate(Path file, byte[] bytes) throws IOException {
        Path folder =
                Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        // A temporary file is private from its first moment.
        Path draft = Files.createTempFile(folder, ".", ".tmp");
        try {
            publish(draft, ByteBuffer.wrap(bytes), file, true, false);
        } catch (FileAlreadyExistsException e) {
            // The other process won.
        }
    }

    private static void publish(Path draft, ByteBuffer bytes, Path file, boolean durable, boolean replace)
            throws IOException {
        try {
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                ByteBuffer rest = bytes.duplicate();
                while (rest.hasRemaining()) {
                    channel.write(rest);
                }
                if (durable) {
                    // Some file systems report a full disk only now.
                    channel.force(false);
                }
            }
            if (replace) {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } else {
                Files.createLink(file, draft);
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
