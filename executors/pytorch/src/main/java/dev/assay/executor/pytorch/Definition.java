package dev.assay.executor.pytorch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.executor.InvalidModelException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A job's {@code model} section, and the first release's way to bring its file: under {@code source}, gzipped and in Base64. */
final class Definition {
    static final String PLACE = "model.file";

    private static final List<String> SETTINGS =
            List.of("file", "arguments", "project", "requirements", "base", "revision");
    private static final String SOURCE = "source";

    // Every task repeats it, and a round of the most shards still has to fit in one history.
    private static final int LONGEST_PACKED = 16 << 10;
    private static final int LONGEST_TEXT = 256 << 10;

    private Definition() {}

    static Map<String, Object> inline(Map<String, Object> definition, Function<String, Path> files) {
        String file = file(definition);
        byte[] text = read(file, files);
        decode(text, file);
        String packed = pack(text);
        if (packed.length() > LONGEST_PACKED) {
            throw tooLarge(file);
        }
        Map<String, Object> inlined = new LinkedHashMap<>(definition);
        inlined.put(SOURCE, packed);
        return inlined;
    }

    /** What Python gets: the file's name, its text, and the arguments of {@code build}. */
    static Map<String, Object> unpack(Map<String, Object> definition) {
        String file = file(definition);
        if (!(definition.get(SOURCE) instanceof String packed)) {
            throw new InvalidModelException(
                    PLACE,
                    "The text of " + file
                            + " did not come with the job. Start the job with 'assay run', or with the output of 'assay check JOB --json'.");
        }
        if (packed.length() > LONGEST_PACKED) {
            throw tooLarge(file);
        }
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            String text = decode(read(in, file), file);
            return Map.of(
                    "file",
                    file.replaceFirst("(?s).*[/\\\\]", ""),
                    "text",
                    text,
                    "arguments",
                    definition.getOrDefault("arguments", Map.of()));
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidModelException(
                    "model." + SOURCE, "This is not what 'assay check JOB --json' writes. Run that again.");
        }
    }

    /** Checks the settings, and returns the file's name. */
    static String file(Map<String, Object> definition) {
        var unused = new Section("model", definition).only("pytorch", SETTINGS, SOURCE);
        if (!(definition.getOrDefault("arguments", Map.of()) instanceof Map)) {
            throw new InvalidModelException(
                    "model.arguments",
                    "These are the keyword arguments of build(). Write them like arguments: {width: 32}.");
        }
        if (definition.get("file") instanceof String file && !file.isBlank()) {
            return file;
        }
        throw new InvalidModelException(
                PLACE, "Name the Python file whose build() returns the model, as in file: model.py.");
    }

    /** Refuses a file that is missing, or is no source. */
    static void requireSource(String file, Path path) {
        decode(read(file, named -> path), file);
    }

    private static byte[] read(String file, Function<String, Path> files) {
        try {
            Path path = files.apply(file);
            if (!Files.isRegularFile(path)) {
                throw new InvalidModelException(
                        PLACE, "There is no file at " + path + ". The path counts from the job file's folder.");
            }
            try (InputStream in = Files.newInputStream(path)) {
                return read(in, file);
            }
        } catch (IOException | InvalidPathException e) {
            throw new InvalidModelException(PLACE, "Cannot read " + file + ". Check its name and its permissions.");
        }
    }

    private static byte[] read(InputStream in, String file) throws IOException {
        byte[] text = in.readNBytes(LONGEST_TEXT + 1);
        if (text.length > LONGEST_TEXT) {
            throw tooLarge(file);
        }
        return text;
    }

    private static String decode(byte[] text, String file) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString().replaceFirst("^\ufeff", "");
        } catch (CharacterCodingException e) {
            throw new InvalidModelException(
                    PLACE,
                    file + " is not text in UTF-8. Name Python source, not saved weights, and save it as UTF-8.");
        }
    }

    private static String pack(byte[] text) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    private static InvalidModelException tooLarge(String file) {
        return new InvalidModelException(
                PLACE,
                file
                        + " is too large to travel with every task: the limit is 16 KiB compressed, about 1,000 lines. Move code to a package that is installed on the hosts, and keep weights and data out of it.");
    }
}
