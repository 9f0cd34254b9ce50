package dev.assay.workflow.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @Test
    void ordinaryTextIsKept() {
        assertThat(Text.harmless("größe 模型 'a' \\ 100%")).isEqualTo("größe 模型 'a' \\ 100%");
        assertThat(Text.harmless(null)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0000", "000a", "000d", "001b", "007f", "0085", "009b", "2028", "2029", "202a", "202e", "2066", "2069",
                "d800", "dfff"
            })
    void controlAndDirectionCharactersAreWrittenOut(String code) {
        assertThat(Text.harmless("a" + (char) Integer.parseInt(code, 16) + "b")).isEqualTo("a\\u" + code + "b");
    }

    @Test
    void passageKeepsItsLinesAndNothingElseThatActs() {
        assertThat(Text.passage("Traceback:\r\n\tline 3\r\033[2J\nValueError"))
                .isEqualTo("Traceback:\n    line 3\\u000d\\u001b[2J\nValueError");
    }

    @Test
    void longPassageKeepsItsStartAndItsCauseAndIsCutOnlyOnce() {
        String cut = Text.passage("Traceback" + "\n  in 𝔣\0".repeat(100_000) + "\nValueError: the cause");

        assertThat(cut)
                .startsWith("Traceback")
                .endsWith("ValueError: the cause")
                .containsOnlyOnce("(cut)")
                .hasSizeLessThan(16_000);
        assertThat(Text.passage("round 1: " + cut)).isEqualTo("round 1: " + cut);
    }

    @Test
    void longTextIsCutAndMarked() {
        assertThat(Text.harmless("x".repeat(400))).isEqualTo("x".repeat(400));
        assertThat(Text.harmless("x".repeat(401))).isEqualTo("x".repeat(400) + "...");
    }

    @Test
    void anyCharacterGivesOneLineThatSurvivesUtf8() {
        for (int first = 0; first < 0x10000; first += 256) {
            StringBuilder text = new StringBuilder();
            IntStream.range(first, first + 256).forEach(character -> text.append((char) character));
            String line = Text.harmless(text.toString());
            assertThat(line).doesNotContainPattern("[\\p{Cc}\\p{Zl}\\p{Zp}]");
            assertThat(new String(line.getBytes(UTF_8), UTF_8)).isEqualTo(line);
        }
    }
}
