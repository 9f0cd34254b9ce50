package dev.assay.compute.prediction;

import static dev.assay.compute.JobFailedException.Kind.JOB_FAULT;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import dev.assay.dataset.reading.Caption;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** The files that a model made, as a zip archive. Their names come from the rows' numbers, never from a host. */
public final class FileArchive implements OutputBuilder {
    private static final int LARGEST_BYTES = 512 << 20;
    private static final Map<String, String> SUFFIXES =
            Map.of("\u0089PNG", "png", "\u00ff\u00d8\u00ff", "jpg", "GIF8", "gif", "%PDF", "pdf", "\u0093NUMPY", "npy");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final ZipOutputStream archive = new ZipOutputStream(bytes);
    private int rows;

    /** The archive that a folder of such files came out of. Files with other names are passed over. */
    public static byte[] of(Path folder) throws IOException {
        FileArchive packed = new FileArchive();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(
                            found -> found.getFileName().toString().matches("\\d{6}\\.\\w+"))
                    .sorted()
                    .toList()) {
                packed.put(file.getFileName().toString(), Files.readAllBytes(file));
            }
        }
        return packed.finish();
    }

    @Override
    public void add(byte[] piece, List<Caption> captions) {
        if (bytes.size() > LARGEST_BYTES) {
            throw JOB_FAULT.because(
                    "the files come to more than " + LARGEST_BYTES + " bytes. Ask for fewer at a time.");
        }
        put(String.format(Locale.ROOT, "%06d.%s", ++rows, suffix(piece)), piece);
    }

    private void put(String name, byte[] file) {
        ZipEntry entry = new ZipEntry(name);
        // The same files make the same archive, and so the same CID.
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        try {
            archive.putNextEntry(entry);
            archive.write(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public byte[] finish() {
        try {
            archive.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public @Nullable Double accuracy() {
        return null;
    }

    private static String suffix(byte[] file) {
        String head = new String(file, 0, Math.min(file.length, 8), StandardCharsets.ISO_8859_1);
        return SUFFIXES.entrySet().stream()
                .filter(known -> head.startsWith(known.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElseGet(() -> Utf8.isWellFormed(file) && !Bytes.contains(file, (byte) 0) ? "txt" : "bin");
    }
}
