package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.dataset.reading.Samples;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The ways in which people and their programs save one table. */
class SavedTableTest {
    private static final String CLEAN = Samples.table();

    static Stream<Named<byte[]>> savings() {
        String quoted = CLEAN.replaceAll("[^,\n]+", "\"$0\"");
        byte[] first = Samples.gzip(Samples.utf8(CLEAN.substring(0, 100)));
        byte[] second = Samples.gzip(Samples.utf8(CLEAN.substring(100)));
        return Stream.of(
                text("byte order mark before a quote", "\ufeff" + quoted),
                encoded("UTF-16", CLEAN),
                encoded("UTF-16LE", "\ufeff" + CLEAN.replace(',', '\t')),
                encoded("UTF-16LE", CLEAN),
                encoded("UTF-16BE", CLEAN),
                encoded("UTF-32LE", "\ufeff" + CLEAN),
                encoded("windows-1252", CLEAN),
                Named.of("gzip", Samples.gzip(Samples.utf8(CLEAN))),
                Named.of(
                        "gzip in two members",
                        ByteBuffer.allocate(first.length + second.length)
                                .put(first)
                                .put(second)
                                .array()),
                text("CRLF", CLEAN.replace("\n", "\r\n")),
                text("CR", CLEAN.replace('\n', '\r')),
                text("no last line end", CLEAN.strip()),
                text("spaces", CLEAN.replace(',', ' ')),
                text("aligned by spaces and tabs", CLEAN.replaceAll("(?m)^(.+),(.+),(.+)$", "  $1   $2 \t$3 ")),
                text("spaces under a title", "Some drinks by their size\n\n" + CLEAN.replace(',', ' ')),
                text("spaces and decimal commas", CLEAN.replace(',', ' ').replace('.', ',')),
                text("NumPy's savetxt", "# " + CLEAN.replace(',', ' ')),
                text("R's write.table", withRowNames(quoted).replace(',', ' ')),
                text("R's write.table with tabs", withRowNames(quoted).replace(',', '\t')),
                text("bars", CLEAN.replace(',', '|')),
                text("semicolons and decimal commas", CLEAN.replace(',', ';').replace('.', ',')),
                text("quoted decimal commas", quoted.replace('.', ',')),
                text("padding around quotes", quoted.replace(",", " , ")),
                text("no-break spaces", CLEAN.replace(",", "\u00a0,")),
                text("blank rows", "\n" + CLEAN.replace("tea\n", "tea\n\n  \n,,\n")),
                text("empty outer columns", CLEAN.replaceAll("(?m)^.+$", ",$0,")),
                text("title", "Drinks, by size\nRows,30\n,,\n" + CLEAN),
                text("separator line", "sep=;\n" + CLEAN.replace(',', ';')),
                text("other names", CLEAN.replace("width,depth,kind", "\"Width\n(cm)\",Depth,KIND")),
                text("label first", CLEAN.replaceAll("(?m)^(.+),(.+)$", "$2,$1")),
                text("decomposed accent", CLEAN.replaceFirst("é", "e\u0301")),
                text("other spellings of numbers", CLEAN.replace("\n0.5,-7", "\n+5E-1,\u22127.00")));
    }

    @ParameterizedTest
    @MethodSource("savings")
    void givesTheSameDatasetAsTheCleanFile(byte[] saved, @TempDir Path folder) {
        Samples samples = new Samples(folder);
        Samples.Read clean = samples.read(CLEAN);
        Samples.Read read = samples.read(samples.write("saved", saved), "kind");

        assertThat(read.sha256()).isEqualTo(clean.sha256());
        assertThat(read.schema().classes()).containsExactly("café", "tea", "water");
        assertThat(read.train()).isEqualTo(clean.train());
        assertThat(read.test()).isEqualTo(clean.test());
    }

    @Test
    void guessedCharacterSetAndSkippedTitleAreNoted(@TempDir Path folder) {
        Samples samples = new Samples(folder);
        Path file = samples.write("saved", ("Drinks\n\n" + CLEAN).getBytes(StandardCharsets.ISO_8859_1));

        assertThat(String.join(" ", samples.read(file, "kind").notes()))
                .contains("Windows-1252", "above the header on line 3");
    }

    private static Named<byte[]> text(String name, String text) {
        return Named.of(name, Samples.utf8(text));
    }

    private static Named<byte[]> encoded(String charset, String text) {
        return Named.of(charset, text.getBytes(Charset.forName(charset)));
    }

    private static String withRowNames(String table) {
        List<String> lines = table.lines().toList();
        return Samples.table(lines.get(0), lines.size() - 1, row -> "\"" + (row + 1) + "\"," + lines.get(row + 1));
    }
}
