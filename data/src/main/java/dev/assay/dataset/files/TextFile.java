package dev.assay.dataset.files;

import com.google.common.primitives.Bytes;
import com.ibm.icu.text.CharsetDetector;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that holds text, and its character set. */
public record TextFile(Path path, Charset charset, boolean guessed) {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final byte[] UTF_8_MARK = "\ufeff".getBytes(StandardCharsets.UTF_8);
    /** What ICU gives UTF-16 for any bytes at all. */
    private static final int NO_EVIDENCE = 10;

    /** The character set is detected unless one is named. */
    public static TextFile of(Path path, @Nullable String named) {
        try (FileContent content = new FileContent(path)) {
            Charset charset = named == null ? detect(sample(content)) : Charset.forName(named);
            return new TextFile(path, charset, named == null && charset.equals(WINDOWS_1252));
        } catch (IllegalArgumentException e) {
            String wayOut = "Set data.charset to a name such as UTF-8, windows-1250 or Shift_JIS.";
            throw Place.of(path).refuse("there is no character set " + Excerpt.of(String.valueOf(named)), wayOut, e);
        }
    }

    /** Bytes that are not of the character set become U+FFFD, which is refused where its line and column are known. */
    public Reader open() {
        return new InputStreamReader(new FileContent(path), charset);
    }

    public Optional<String> note() {
        return guessed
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
            if (IntStream.range(0, part.length).anyMatch(at -> part[at] <= 0)) {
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
