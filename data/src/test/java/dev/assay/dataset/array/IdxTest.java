package dev.assay.dataset.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdxTest {
    private static final String IMAGES = "train-images-idx3-ubyte";
    private static final String LABELS = "train-labels-idx1-ubyte";

    private Path folder;
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path temporary) {
        folder = temporary;
        samples = new Samples(temporary);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "%s-%s-idx%d-ubyte",
                "%s-%s-idx%d-ubyte.gz",
                "%s-%s.idx%d-ubyte",
                "emnist-digits-%s-%s-idx%d-ubyte.gz"
            })
    void ownTestSplitIsUsedUnderEachStyleOfName(String style) {
        UnaryOperator<byte[]> save = style.endsWith(".gz") ? Samples::gzip : UnaryOperator.identity();
        String test = style.startsWith("emnist") ? "test" : "t10k";
        List<Path> files = List.of(
                samples.write(style.formatted("train", "images", 3), save.apply(Samples.images(12))),
                samples.write(
                        style.formatted("train", "labels", 1), save.apply(Samples.labels(12, row -> 1 + row % 2))),
                samples.write(style.formatted(test, "images", 3), save.apply(Samples.images(2))),
                samples.write(style.formatted(test, "labels", 1), save.apply(Samples.labels(2, row -> 200 * row))));
        samples.write("._" + files.get(0).getFileName(), new byte[9]);
        Samples.Read read = samples.read(folder, null);

        assertThat(DatasetReader.files(folder)).isEqualTo(files);
        assertThat(read.schema().inputShape()).containsExactly(1, 2, 3);
        assertThat(read.schema().storage()).isEqualTo(Storage.PIXEL);
        assertThat(read.schema().classes()).hasSize(201).startsWith("0", "1", "2");
        assertThat(read.schema().encoding().get("divisor").asInt()).isEqualTo(255);
        assertThat(read.train()).hasSize(12).startsWith("00010203040501000000", "060708090a0b02000000");
        assertThat(read.test()).containsExactly("00010203040500000000", "060708090a0bc8000000");
        assertThat(read.notes()).singleElement().asString().contains("no training rows");
    }

    @Test
    void withoutATestSplitAFifthOfEachClassIsHeldOut() {
        writeTraining();

        assertThat(samples.read(folder, null).test().stream().map(Samples::classOf))
                .containsExactlyInAnyOrder(0, 0, 1, 1);
    }

    @Test
    void hashIgnoresCompressionButNotShape() {
        writeTraining();
        Sha256 plain = samples.read(folder, null).sha256();

        samples.write(IMAGES, Samples.gzip(Samples.images(20)));
        assertThat(samples.read(folder, null).sha256()).isEqualTo(plain);
        samples.write(IMAGES, Samples.idx(Samples.bytes(120, index -> index), 20, 3, 2));
        assertThat(samples.read(folder, null).sha256()).isNotEqualTo(plain);
    }

    @Test
    void unpackedFileIsPreferredToItsArchive() {
        writeTraining();
        samples.write(IMAGES + ".gz", Samples.gzip(Samples.images(20)));

        assertThat(DatasetReader.files(folder)).containsExactly(folder.resolve(IMAGES), folder.resolve(LABELS));
    }

    @ParameterizedTest
    @CsvSource({
        "train-images.idx3-ubyte, could be its train-images file",
        "emnist-letters-train-images-idx3-ubyte, several datasets",
        "t10k-images-idx3-ubyte, its test-labels file is missing"
    })
    void unclearOrIncompleteFolderIsRefused(String extraFile, String message) {
        writeTraining();
        samples.write(extraFile, Samples.images(20));

        assertThat(samples.refusal(folder, null)).contains(message);
    }

    @ParameterizedTest
    @CsvSource({
        "-1, 2, 3, more rows than the limit",
        "20, -1, -1, 4294967295 x 4294967295 pixels",
        "20, 65536, 65536, 65536 x 65536 pixels",
        "20, 0, 3, 0 x 3 pixels",
        "40000000, 1024, 1024, over the limit",
        "21, 2, 3, 20 labels for its 21 rows",
        "20, 2, 4, truncated after 15 of the 20 rows",
        "20, 2, 2, goes on after the 20 rows"
    })
    void headerThatDoesNotFitTheDataIsRefused(int count, int height, int width, String message) {
        writeTraining();
        samples.write(IMAGES, Samples.idx(new byte[120], count, height, width));

        assertThat(samples.refusal(folder, null)).contains(IMAGES + ": ", message);
    }

    @Test
    void unusableLabelsAreRefused() {
        writeTraining();

        samples.write(LABELS, Samples.images(20));
        assertThat(samples.refusal(folder, null)).contains("dimensions is 3");
        samples.write(LABELS, Samples.labels(20, row -> 7));
        assertThat(samples.refusal(folder, null)).contains("only one class");
        samples.write(LABELS, Samples.labels(20, row -> row));
        assertThat(samples.refusal(folder, null)).contains("no class has a second row");
    }

    @Test
    void testImagesOfAnotherShapeAreRefused() {
        writeTraining();
        samples.write("t10k-images-idx3-ubyte", Samples.idx(new byte[6], 1, 3, 2));
        samples.write("t10k-labels-idx1-ubyte", Samples.labels(1, row -> 0));

        assertThat(samples.refusal(folder, null)).contains("shape [3, 2]", "[2, 3]");
    }

    private void writeTraining() {
        samples.write(IMAGES, Samples.images(20));
        samples.write(LABELS, Samples.labels(20, row -> row % 2));
    }
}
