package dev.assay.dataset.files;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import com.ibm.icu.text.CharsetDetector;
import dev.assay.dataset.InvalidDataException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A file that holds text, and its character set. */
public final class TextFile {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final byte[] UTF_8_MARK = "\ufeff".getBytes(StandardCharsets.UTF_8);
    /** What ICU gives UTF-16 for any bytes at all. */
    private static final int NO_EVIDENCE = 10;

    private final Path path;
    private final boolean named;
    private final Supplier<Charset> charset;

    private TextFile(Path path, boolean named, Supplier<Charset> charset) {
        this.path = path;
        this.named = named;
        this.charset = charset;
    }

    /** The character set is detected unless one is named. */
    public static TextFile of(Path path, @Nullable String named) {
        if (named == null) {
            return new TextFile(path, false, Suppliers.memoize(() -> {
                try (FileContent content = new FileContent(path)) {
                    return detect(sample(content));
                }
            }));
        }
        try {
            Charset charset = Charset.forName(named);
            return new TextFile(path, true, () -> charset);
        } catch (IllegalArgumentException e) {
            String wayOut = "Set data.charset to a name such as UTF-8, windows-1250 or Shift_JIS.";
            throw Place.of(path).refuse("there is no character set " + Excerpt.of(named), wayOut, e);
        }
    }

    public Path path() {
        return path;
    }

    /** This may read the whole file. */
    public Charset charset() {
        return charset.get();
    }

    /** Bytes that are not of the character set become U+FFFD, which is refused where its line and column are known. */
    public Reader open() {
        FileContent content = new FileContent(path);
        return named ? new InputStreamReader(content, charset()) : new AsciiFirstReader(content, charset);
    }

    /** Visits each line with its number. Not by {@code readLine}, which would hold a line of any length. */
    public void forEachLine(
            int longest, Function<Place, InvalidDataException> tooLong, ObjLongConsumer<String> visitor) {
        try (Reader reader = new LineNumberReader(open())) {
            StringBuilder line = new StringBuilder();
            long number = 1;
            for (int unit = reader.read(); unit >= 0; unit = reader.read()) {
                if (unit == '\n') {
                    visitor.accept(line.toString(), number++);
                    line.setLength(0);
                } else if (line.length() > longest) {
                    throw tooLong.apply(Place.of(path).line(number));
                } else if (unit != '\ufeff') {
                    line.append((char) unit);
                }
            }
            if (!line.isEmpty()) {
                visitor.accept(line.toString(), number);
            }
        } catch (IOException e) {
            throw Place.of(path).unreadable(e);
        }
    }

    /** Ask for it once the text has been read, since it takes the {@link #charset}. */
    public Optional<String> note() {
        return !named && charset().equals(WINDOWS_1252)
                ? Optional.of(
                        "The file is not UTF-8, and was read as Windows-1252. If names look wrong, set data.charset.")
                : Optional.empty();
    }

    /** The first part that is not plain ASCII, since a file's only accent may be in its last row. */
    private static byte[] sample(FileContent content) {
        while (true) {
            byte[] part = content.readNBytes(SAMPLE_BYTES);
            if (Bytes.indexOf(part, UTF_8_MARK) == 0) {
                return UTF_8_MARK;
            }
            if (part.length < SAMPLE_BYTES) {
                // ICU passes over an accent that nothing follows.
                return Bytes.concat(part, new byte[] {'\n'});
            }
            if (!AsciiFirstReader.isPlain(part)) {
                return part;
            }
        }
    }

    /** ICU's other guesses rest on the statistics of languages, and take many a table of numbers for Chinese. */
    private static Charset detect(byte[] bytes) {
        return Arrays.stream(new CharsetDetector().setText(bytes).detectAll())
                .filter(match -> match.getName().startsWith("UTF-") && match.getConfidence() > NO_EVIDENCE)
                .map(match -> Charset.forName(match.getName()))
                .findFirst()
                .orElse(WINDOWS_1252);
    }
}
