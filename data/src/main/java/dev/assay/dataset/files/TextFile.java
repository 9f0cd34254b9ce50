package dev.assay.dataset.files;

import com.ibm.icu.text.CharsetDetector;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that holds text, and its character set. */
public record TextFile(Path path, Charset charset, boolean guessed) {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final int DETECTED_BYTES = 16 << 20;
    /** What ICU gives UTF-16 for any bytes at all. */
    private static final int NO_EVIDENCE = 10;

    /** The character set is detected unless one is named. */
    public static TextFile of(Path path, @Nullable String named) {
        try (FileContent content = new FileContent(path)) {
            Charset charset = named == null ? detect(content.readNBytes(DETECTED_BYTES)) : Charset.forName(named);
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

    /** ICU's other guesses rest on the statistics of languages, and take many a table of numbers for Chinese. */
    private static Charset detect(byte[] bytes) {
        return Arrays.stream(new CharsetDetector().setText(bytes).detectAll())
                .filter(match -> match.getName().startsWith("UTF-") && match.getConfidence() > NO_EVIDENCE)
                .map(match -> Charset.forName(match.getName()))
                .findFirst()
                .orElse(WINDOWS_1252);
    }
}
