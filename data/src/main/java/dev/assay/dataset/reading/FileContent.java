package dev.assay.dataset.reading;

import dev.assay.dataset.InvalidDataException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file's bytes, decompressed if they are gzip. Every failure is an {@link InvalidDataException}. */
final class FileContent extends InputStream {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Path file;
    private final InputStream stream;
    private final long limit;
    private long delivered;

    private FileContent(Path file, InputStream stream, long limit) {
        this.file = file;
        this.stream = stream;
        this.limit = limit;
    }

    static FileContent open(Path file) {
        return open(file, Limits.FILE_BYTES);
    }

    static FileContent open(Path file, long limit) {
        try {
            InputStream raw = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
            try {
                raw.mark(2);
                boolean gzip = raw.read() == 0x1f && raw.read() == 0x8b;
                raw.reset();
                return new FileContent(
                        file, gzip ? new BufferedInputStream(new WholeGzip(file, raw), BUFFER_BYTES) : raw, limit);
            } catch (IOException e) {
                raw.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static InvalidDataException unreadable(Path path, IOException failure) {
        Place place = Place.of(path);
        if (failure instanceof EOFException) {
            return place.refuse("the gzip data is truncated", "Download or compress the file again.", failure);
        }
        if (failure instanceof ZipException) {
            return place.refuse("the gzip data is corrupt", "Download or compress the file again.", failure);
        }
        String reason = failure instanceof AccessDeniedException
                ? "permission is denied"
                : Excerpt.of(String.valueOf(failure.getMessage()));
        return place.refuse("it cannot be read: " + reason, "Check data.path and its permissions.", failure);
    }

    /** Reads until the array has that many bytes or the file ends, and returns how many it has. */
    int fill(byte[] target, int length) {
        return Math.max(0, read(target, 0, length));
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return fill(one, 1) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        int count;
        try {
            count = stream.readNBytes(target, offset, length);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
        delivered += count;
        if (delivered > limit) {
            throw Place.of(file)
                    .refuse("its content is over the limit of " + limit + " bytes", "Use a sample of the rows.");
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void close() {
        try {
            stream.close();
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    /** The JDK takes a damaged second member for the end of the data, which would lose its rows in silence. */
    private static final class WholeGzip extends GZIPInputStream {
        private final Path file;

        WholeGzip(Path file, InputStream raw) throws IOException {
            super(raw, BUFFER_BYTES);
            this.file = file;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            if (count < 0 && lastMemberSize() != (int) inf.getBytesWritten()) {
                throw new ZipException("the file goes on after its last sound member");
            }
            return count;
        }

        private int lastMemberSize() throws IOException {
            ByteBuffer size = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            try (FileChannel channel = FileChannel.open(file)) {
                channel.read(size, channel.size() - Integer.BYTES);
            }
            return size.getInt(0);
        }
    }
}
