package dev.assay.executor.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.stream.Stream;

/** A temporary file that only this user could open and that has no name, so that even a kill leaves nothing behind. */
final class ScratchFile implements AutoCloseable {
    private static final Path FOLDER = chooseFolder();
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(1 << 20);

    private final FileChannel channel;

    ScratchFile() {
        try {
            channel = FileChannel.open(
                    Files.createTempFile(FOLDER, "assay-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** They are really written. With a hole in the file, a full disk would show as a fault in some later access. */
    void appendZeros(long bytes) {
        for (long left = bytes; left > 0; left -= ZEROS.capacity()) {
            append(ZEROS.slice(0, (int) Math.min(left, ZEROS.capacity())));
        }
    }

    void append(ByteBuffer bytes) {
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The mapping stays good after the file is closed. */
    ByteBuffer map() {
        try {
            return Mappings.watch(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()))
                    .order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw failure(e);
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

    private static UncheckedIOException failure(IOException cause) {
        // Dropped mappings may be what fills the disk, and then the caller's next try succeeds.
        Mappings.collect();
        return new UncheckedIOException(
                "cannot keep a large blob in " + FOLDER + ": " + cause
                        + ". Make room there, or name another folder with ASSAY_JAVA_OPTIONS=-Djava.io.tmpdir=FOLDER.",
                cause);
    }

    private static Path chooseFolder() {
        Path usual = Path.of(System.getProperty("java.io.tmpdir"));
        return Stream.of(usual, Path.of("/var/tmp"))
                .filter(ScratchFile::isOnDisk)
                .findFirst()
                .orElse(usual);
    }

    private static boolean isOnDisk(Path folder) {
        try {
            return Files.isWritable(folder)
                    && !Set.of("tmpfs", "ramfs")
                            .contains(Files.getFileStore(folder).type());
        } catch (IOException unknown) {
            return false;
        }
    }
}
