package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.InvalidDataException;
import dev.assay.executor.Batch;
import dev.assay.executor.Tensor;
import java.awt.image.BufferedImage;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
                Named.of(
                        "mixed columns",
                        Samples.utf8(Samples.table(
                                "day,id,c,x,y",
                                14,
                                row -> (row + 9) + "/1/2024 10:00,k" + row + "," + "ab".charAt(row % 2) + ","
                                        + (row == 3 ? "NA" : row * 3) + "," + row % 2))),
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

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"<f4|``", ">i2|'tokens': true", "<f2|'task': 'regression'"})
    void mutatedArrayGivesADatasetOrARefusal(String type, String keys) {
        byte[] array = SampleArrays.npy(type, at -> at % 2, 12, 3);

        assertThat(trials("rows.npy", keys, random -> mutate(array, random, 80)))
                .contains(true, false);
    }

    @Test
    void mutatedArchiveNeverGivesOtherValues() {
        byte[] archive = SampleArrays.npz(Map.of(
                "x", SampleArrays.npy("<f4", at -> at * at, 12, 2, 2), "y", SampleArrays.npy("|u1", at -> at % 2, 12)));
        Sha256 clean = samples.read(samples.write("rows.npz", archive), null).sha256();
        Random random = new Random(4);
        List<Sha256> hashes = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            attempt(samples.write("rows.npz", mutate(archive, random))).ifPresent(read -> hashes.add(read.sha256()));
        }

        assertThat(hashes).containsOnly(clean);
    }

    @Test
    void mutatedTextGivesADatasetOrARefusal() {
        byte[] text = "Ça va, \ud83d\ude00?\r\n".repeat(6).getBytes(StandardCharsets.UTF_16);

        assertThat(trials("book.txt", "'context': 3", random -> mutate(text, random)))
                .contains(true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpeg", "bmp", "gif", "tiff"})
    void mutatedImageGivesADatasetOrARefusal(String format) {
        SampleImages.fill(samples, "cat", "dog");
        byte[] image = SampleImages.image(format, BufferedImage.TYPE_3BYTE_BGR, 9, 9, at -> at);

        // Mended checksums let a change reach the decoder.
        assertThat(trials("cat/0.png", "", random -> SampleImages.withSoundChecksums(mutate(image, random, 200))))
                .contains(true, false);
    }

    /** Whether each content of the file was accepted. A file in a folder is read with the folders beside it. */
    private List<Boolean> trials(String name, String keys, Function<Random, byte[]> content) {
        Random random = new Random(5);
        List<Boolean> accepted = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            Path file = samples.write(name, content.apply(random));
            accepted.add(
                    attempt(name.contains("/") ? samples.folder() : file, keys).isPresent());
        }
        return accepted;
    }

    private Optional<Samples.Read> attempt(Path path) {
        return attempt(path, "");
    }

    private Optional<Samples.Read> attempt(Path path, String keys) {
        try {
            Samples.Read read = samples.readWith(path, keys);
            assertThat(read.train()).isNotEmpty();
            assertThat(read.test()).isNotEmpty();
            Batch batch = Samples.batch(read);
            assertThat(isSound(batch.inputs(), read.schema().tokens())).isTrue();
            assertThat(isSound(batch.labels(), read.schema().classes().size())).isTrue();
            return Optional.of(read);
        } catch (InvalidDataException e) {
            assertThat(e.getMessage())
                    .startsWith(samples.folder().toString())
                    .doesNotContainPattern("\\p{Cc}")
                    .hasSizeLessThan(1500);
            return Optional.empty();
        }
    }

    /** Indices must be below their count, and real numbers, whose count is 0, must be finite. */
    private static boolean isSound(Tensor tensor, int count) {
        if (count > 0) {
            return Arrays.stream(tensor.toLongs()).allMatch(index -> index >= 0 && index < count);
        }
        float[] values = tensor.toFloats();
        return IntStream.range(0, values.length).allMatch(index -> Float.isFinite(values[index]));
    }

    private static byte[] mutate(byte[] original, Random random) {
        return mutate(original, random, 20);
    }

    private static byte[] mutate(byte[] original, Random random, int headerBytes) {
        byte[] bytes = original.clone();
        for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
            // Half of the changes go near the start, where headers are.
            int at = random.nextInt(random.nextBoolean() ? bytes.length : Math.min(headerBytes, bytes.length));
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
