package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.InvalidDataException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is done to a file, the outcome is a sound dataset or a printable refusal. */
class AnyBytesTest {
    private static final int TRIALS = 300;
    private static final byte[] SYNTAX = Samples.utf8(",;|\t\"\r\n .-e0199\0");

    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    static Stream<Named<byte[]>> tables() {
        String table = Samples.table();
        return Stream.of(
                Named.of("plain", Samples.utf8(table)),
                Named.of("numeric labels", Samples.utf8(Samples.table("T\nx;y", 12, row -> row + ",5;" + row % 2))),
                Named.of("UTF-16", table.getBytes(StandardCharsets.UTF_16)));
    }

    @ParameterizedTest
    @MethodSource("tables")
    void mutatedTableGivesADatasetOrARefusal(byte[] table) {
        Random random = new Random(1);
        List<Boolean> accepted = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            accepted.add(attempt(samples.write("table", mutate(table, random))).isPresent());
        }
        assertThat(accepted).contains(true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"train-images", "train-labels", "t10k-images", "t10k-labels"})
    void mutatedIdxFileGivesADatasetOrARefusal(String victim) {
        Map<String, byte[]> files = Map.of(
                "train-images", Samples.images(10),
                "train-labels", Samples.labels(10, row -> row % 2),
                "t10k-images", Samples.images(2),
                "t10k-labels", Samples.labels(2, row -> row));
        files.forEach((name, content) -> samples.write(name + "-idx3-ubyte", content));
        Random random = new Random(2);
        List<Boolean> accepted = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            samples.write(victim + "-idx3-ubyte", mutate(files.get(victim), random));
            accepted.add(attempt(samples.folder()).isPresent());
        }
        assertThat(accepted).contains(true, false);
    }

    @Test
    void mutatedGzipNeverGivesOtherValues() {
        Sha256 clean = samples.read(Samples.table()).sha256();
        byte[] compressed = Samples.gzip(Samples.utf8(Samples.table()));
        Random random = new Random(3);
        List<Sha256> hashes = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            attempt(samples.write("table", mutate(compressed, random))).ifPresent(read -> hashes.add(read.sha256()));
        }
        assertThat(hashes).containsOnly(clean);
    }

    private Optional<Samples.Read> attempt(Path path) {
        try {
            Samples.Read read = samples.read(path, null);
            assertThat(read.train()).isNotEmpty();
            assertThat(read.test()).isNotEmpty();
            assertThat(read.rows().map(Samples::classOf))
                    .allMatch(index ->
                            index >= 0 && index < read.schema().classes().size());
            return Optional.of(read);
        } catch (InvalidDataException e) {
            assertThat(e.getMessage())
                    .startsWith(samples.folder().toString())
                    .doesNotContainPattern("\\p{Cc}")
                    .hasSizeLessThan(1500);
            return Optional.empty();
        }
    }

    private static byte[] mutate(byte[] original, Random random) {
        byte[] bytes = original.clone();
        for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
            // Half of the changes go near the start, where headers are.
            int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(20, bytes.length));
            int from = random.nextInt(bytes.length);
            switch (random.nextInt(5)) {
                case 0 -> bytes = Arrays.copyOf(bytes, at);
                case 1 ->
                    bytes = ByteBuffer.allocate(at + bytes.length - from)
                            .put(bytes, 0, at)
                            .put(bytes, from, bytes.length - from)
                            .array();
                case 2 -> bytes[at] = (byte) random.nextInt(256);
                default -> bytes[at] = SYNTAX[random.nextInt(SYNTAX.length)];
            }
        }
        return bytes;
    }
}
