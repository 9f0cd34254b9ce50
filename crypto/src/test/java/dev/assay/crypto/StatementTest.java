package dev.assay.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatementTest {
    @Test
    void textsCarryTheirLengthInBytesAndNumbersAreBigEndian() {
        assertThat(Statement.of("a").text("é").number(-2).decimal(1).bytes())
                .asHexString()
                .isEqualToIgnoringCase(
                        "000000000000000161" + "0000000000000002c3a9" + "fffffffffffffffe" + "3ff0000000000000");
    }

    @Test
    void shiftedFieldsNeverCollide() {
        // Zeros and ones look like parts of a length.
        List<String> pieces = List.of("", "a", "\0", "\1", "\0\0\0\0\0\0\0", "\0\0\0\0\0\0\0\1a");
        Random random = new Random(1);
        Map<Sha256, List<String>> seen = new HashMap<>();
        for (int trial = 0; trial < 10_000; trial++) {
            List<String> fields = Stream.generate(() -> pieces.get(random.nextInt(6)) + pieces.get(random.nextInt(6)))
                    .limit(1 + random.nextInt(4))
                    .toList();
            Statement statement = Statement.of(fields.get(0));
            fields.stream().skip(1).forEach(statement::text);
            assertThat(seen.computeIfAbsent(statement.sha256(), hash -> fields)).isEqualTo(fields);
        }
    }

    @Test
    void allNaNsAreOneButTheZerosAreTwo() {
        assertThat(decimal(Double.longBitsToDouble(0xfff8000000000001L))).isEqualTo(decimal(Double.NaN));
        assertThat(decimal(-0.0)).isNotEqualTo(decimal(0.0));
    }

    @Test
    void digestIsSha256AndSeedsFromItsFirstBytes() {
        Sha256 digest = Sha256.of("abc".getBytes(UTF_8));
        assertThat(digest.hex()).isEqualTo("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(digest.toSeed()).isEqualTo(0xba7816bf8f01cfeaL);
    }

    private static Sha256 decimal(double value) {
        return Statement.of("a").decimal(value).sha256();
    }
}
