package dev.assay.dataset.reading;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Where one NumPy array lies: in a file of its own, or in an entry of an archive.
 *
 * @param name without {@code .npy}
 */
record ArrayFile(String name, Path file, @Nullable String entry) {
    private static final Pattern SUFFIX = Pattern.compile("(?i)\\.npy(\\.gz)?$");

    static ArrayFile of(Path file) {
        return new ArrayFile(SUFFIX.matcher(String.valueOf(file.getFileName())).replaceFirst(""), file, null);
    }

    /** Those of the files that are named as arrays. */
    static List<ArrayFile> among(List<Path> files) {
        return files.stream()
                .filter(file -> hasSuffix(String.valueOf(file.getFileName())))
                .map(ArrayFile::of)
                .toList();
    }

    /** The arrays in a zip archive, by name. */
    static List<ArrayFile> inArchive(Path file) {
        try (ZipFile archive = new ZipFile(file.toFile())) {
            return archive.stream()
                    .map(ZipEntry::getName)
                    .filter(ArrayFile::hasSuffix)
                    .sorted()
                    .map(entry -> new ArrayFile(SUFFIX.matcher(entry).replaceFirst(""), file, entry))
                    .toList();
        } catch (IOException | IllegalArgumentException e) {
            throw Place.of(file).refuse("this zip archive is truncated or corrupt", "Download or save it again.", e);
        }
    }

    Place place() {
        return entry == null ? Place.of(file) : new Place(Excerpt.of(file) + ", array " + Excerpt.of(name));
    }

    /** Damage is found at the latest when the stream's end is read. */
    InputStream open() throws IOException {
        if (entry == null) {
            return FileContent.open(file);
        }
        ZipFile archive = new ZipFile(file.toFile());
        try {
            ZipEntry found = archive.getEntry(entry);
            if (found == null) {
                throw place().changed();
            }
            return new CheckedEntry(archive, found);
        } catch (IOException | RuntimeException e) {
            archive.close();
            throw e;
        }
    }

    private static boolean hasSuffix(String fileName) {
        return !fileName.startsWith(".") && SUFFIX.matcher(fileName).find();
    }

    /** {@link ZipFile} does not compare checksums itself. */
    private static final class CheckedEntry extends CheckedInputStream {
        private final ZipFile archive;
        private final long expected;

        CheckedEntry(ZipFile archive, ZipEntry entry) throws IOException {
            super(archive.getInputStream(entry), new CRC32());
            this.archive = archive;
            this.expected = entry.getCrc();
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            int count = super.read(target, offset, length);
            if (count < 0 && getChecksum().getValue() != expected) {
                throw new ZipException("the checksum differs");
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            archive.close();
        }
    }
}
