package dev.assay.dataset.files;

import com.google.common.io.Closer;
import dev.assay.dataset.InvalidDataException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;

/** The bytes of a file, unpacked if they are gzip, or of an archive's entry. Damage is refused by their end at the latest. */
public final class FileContent extends InputStream {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Closer opened = Closer.create();
    private final Place place;
    private final long limit;
    private final InputStream stream;
    private @Nullable String compression;
    private long delivered;

    public FileContent(Path file) {
        this(file, null, Place.of(file), DataLimits.FILE_BYTES);
    }

    public FileContent(Path file, @Nullable String entry, Place place, long limit) {
        this.place = place;
        this.limit = limit;
        try {
            stream = new BufferedInputStream(entry == null ? unpack(file) : unzip(file, entry), BUFFER_BYTES);
        } catch (IOException e) {
            close();
            throw refusal(e);
        }
    }

    /** Fewer bytes come only at the end. */
    @Override
    public byte[] readNBytes(int length) {
        try {
            return super.readNBytes(length);
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    @Override
    public int read() {
        byte[] one = readNBytes(1);
        return one.length == 1 ? Byte.toUnsignedInt(one[0]) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        try {
            int count = stream.read(target, offset, length);
            delivered += Math.max(0, count);
            if (delivered > limit) {
                throw place.refuse("its content is over the limit of " + limit + " bytes", "Use a sample of the rows.");
            }
            return count;
        } catch (IOException e) {
            throw refusal(e);
        }
    }

    @Override
    public void close() {
        try {
            opened.close();
        } catch (IOException e) {
            throw place.unreadable(e);
        }
    }

    /** Not the JDK's gzip, which takes a damaged second member for the end, and so would lose its rows in silence. */
    private InputStream unpack(Path file) throws IOException {
        InputStream raw = opened.register(new BufferedInputStream(Files.newInputStream(file)));
        raw.mark(2);
        byte[] start = raw.readNBytes(2);
        raw.reset();
        if (!GzipCompressorInputStream.matches(start, start.length)) {
            return raw;
        }
        compression = "gzip";
        return opened.register(GzipCompressorInputStream.builder()
                .setInputStream(raw)
                .setDecompressConcatenated(true)
                .get());
    }

    /** {@link ZipFile} does not compare checksums itself. */
    private InputStream unzip(Path file, String name) throws IOException {
        compression = "zip";
        ZipFile archive = opened.register(new ZipFile(file.toFile()));
        ZipEntry entry = Optional.ofNullable(archive.getEntry(name)).orElseThrow(EOFException::new);
        return ChecksumInputStream.builder()
                .setInputStream(archive.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .get();
    }

    private InvalidDataException refusal(IOException failure) {
        String damage =
                "the " + compression + " data is " + (failure instanceof EOFException ? "truncated" : "corrupt");
        return compression == null
                ? place.unreadable(failure)
                : place.refuse(damage, "Download or compress the file again.", failure);
    }
}
