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
