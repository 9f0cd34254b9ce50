package dev.assay.dataset.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE"})
    void onlyAccentMayBeInTheLastRowOfALargeFile(String charset) throws IOException {
        byte[] saved = ("1,tea\n".repeat(3_000_000) + "2,caf\u00e9\n").getBytes(charset);
        assertThat(charsetOf(saved)).isEqualTo(charset);
    }

    @Test
    void asciiThatEndsWithASampleIsUtf8() throws IOException {
        assertThat(charsetOf("1,a\n".repeat(1 << 18).getBytes(ISO_8859_1))).isEqualTo("UTF-8");
    }

    @Test
    void accentMayBeTheVeryLastByte() throws IOException {
        assertThat(charsetOf("n,kind\n1,tea\n2,caf\u00e9".getBytes(ISO_8859_1))).isEqualTo("windows-1252");
    }

    @Test
    void markedUtf8WithAStrayByteIsNotTakenForAnotherSet() throws IOException {
        assertThat(charsetOf("\u00ef\u00bb\u00bfn,kind\n1,caf\u00e9\n2,tea\n".getBytes(ISO_8859_1)))
                .isEqualTo("UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16LE"})
    void accentAfterMuchPlainTextIsDecoded(String charset) throws IOException {
        List<String> lines = new ArrayList<>();
        Path file =
                Files.write(folder.resolve("rows.csv"), ("1,tea\n".repeat(30_000) + "2,caf\u00e9").getBytes(charset));

        TextFile.of(file, null).forEachLine(10, place -> place.refuse("long", ""), (line, number) -> lines.add(line));

        assertThat(lines).hasSize(30_001).endsWith("1,tea", "2,caf\u00e9");
    }

    private String charsetOf(byte[] saved) throws IOException {
        return TextFile.of(Files.write(folder.resolve("rows.csv"), saved), null)
                .charset()
                .name();
    }
}
