package dev.assay.store;

import dev.assay.crypto.Sha256;
import dev.assay.executor.memory.Memory;
import dev.assay.tensor.Buffers;
import dev.assay.workflow.blob.BlobRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The checks that every store makes of what it reads. */
public final class BlobContent {

    private BlobContent() {}

    /** Room for the blob's bytes. */
    public static ByteBuffer allocate(BlobRef blob) {
        return allocate(length(blob));
    }

    /** A full disk is this machine's trouble, and says nothing about a blob. */
    static ByteBuffer allocate(long bytes) {
        try {
            return Memory.allocate(bytes);
        } catch (UncheckedIOException e) {
            throw new StoreUnavailableException(String.valueOf(e.getMessage()), e);
        }
    }

    /** The reference's size as a buffer's. No store was ever given more than one buffer holds. */
    static int length(BlobRef blob) {
        if (blob.size() > Memory.LARGEST) {
            throw new BadBlobException(blob, "is said to have " + blob.size() + " bytes, more than any blob has");
        }
        return (int) blob.size();
    }

    static void requireLength(BlobRef blob, long found) {
        if (found != blob.size()) {
            String comparison = found < blob.size() ? "shorter" : "longer";
            throw new BadBlobException(blob, "is " + comparison + " than the stated " + blob.size() + " bytes");
        }
    }

    static Sha256 sha256(ByteBuffer bytes) {
        return Buffers.sha256(List.of(bytes));
    }

    /** Reads a file that should be the blob. */
    static ByteBuffer read(BlobRef blob, Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
            requireLength(blob, channel.size());
            ByteBuffer bytes = allocate(blob);
            while (bytes.hasRemaining()) {
                if (channel.read(bytes) < 0) {
                    break;
                }
            }
            requireLength(blob, bytes.position());
            return requireHash(blob, bytes.flip());
        }
    }

    public static ByteBuffer requireHash(BlobRef blob, ByteBuffer bytes) {
        if (!sha256(bytes).equals(blob.sha256())) {
            throw new BadBlobException(blob, "does not have the stated SHA-256");
        }
        return bytes;
    }
}
