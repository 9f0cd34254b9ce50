package dev.assay.dataset.image;

import static dev.assay.dataset.reading.SampleImages.grey;
import static dev.assay.dataset.reading.SampleImages.image;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.InputEncoder;
import dev.assay.dataset.reading.SampleImages;
import dev.assay.dataset.reading.Samples;
import dev.assay.workflow.spec.ReadingOptions;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImagesTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void foldersOfImagesAreTheDatasetThatIdxHolds() {
        SampleImages.fill(samples, "pictures/0", "pictures/1");
        samples.write("idx/train-images-idx3-ubyte", Samples.images(10));
        samples.write("idx/train-labels-idx1-ubyte", Samples.labels(10, row -> row / 5));

        assertThat(samples.read(samples.folder().resolve("pictures"), null))
                .isEqualTo(samples.read(samples.folder().resolve("idx"), null));
    }

    @Test
    void strayFilesAreIgnoredWithANote() {
        SampleImages.fill(samples, "cat", "dog");
        Sha256 clean = read("").sha256();
        Stream.of("cat/Thumbs.db", "cat/._0.png", "cover.png", ".ipynb_checkpoints/0.png")
                .forEach(name -> samples.write(name, new byte[3]));

        assertThat(read("").sha256()).isEqualTo(clean);
        assertThat(read("").notes())
                .anyMatch(note -> note.startsWith("Ignored 4 files") && note.contains("'cat/Thumbs.db'"));
        assertThat(DatasetReader.files(samples.folder())).hasSize(10);
    }

    @Test
    void mixedImagesTakeTheUsualSizeUnlessOneIsGiven() {
        SampleImages.fill(samples, "train/10", "train/9", "val/9");
        samples.write("train/9/more/photo.JPG", image("jpeg", BufferedImage.TYPE_3BYTE_BGR, 30, 20, at -> at));
        Samples.Read read = read("");

        assertThat(read.schema().inputShape()).containsExactly(3, 2, 3);
        assertThat(read.schema().classes()).containsExactly("9", "10");
        assertThat(List.of(read.train().size(), read.test().size())).containsExactly(11, 5);
        assertThat(String.join(" ", read.notes())).contains("Resized 1 of 16", "data.imageSize", "data.channels");
        assertThat(read("'imageSize': [4, 5], 'channels': 1").schema().inputShape())
                .containsExactly(1, 4, 5);
    }

    @Test
    void colourModesBecomeBytesOnWhiteWithoutGamma() {
        int[] halfClearRed = {255, 0, 0, 128};

        assertThat(pixels(grey(1, 1, at -> 100), 3, 1, 1)).containsExactly(100, 100, 100);
        assertThat(pixels(image("png", BufferedImage.TYPE_USHORT_GRAY, 1, 1, at -> 100 * 257), 1, 1, 1))
                .containsExactly(100);
        assertThat(pixels(image("png", BufferedImage.TYPE_BYTE_BINARY, 1, 2, at -> at), 1, 1, 2))
                .containsExactly(0, 255);
        assertThat(pixels(image("png", BufferedImage.TYPE_4BYTE_ABGR, 1, 1, at -> halfClearRed[at]), 3, 1, 1))
                .containsExactly(255, 127, 127);
        assertThat(pixels(image("png", BufferedImage.TYPE_3BYTE_BGR, 1, 1, at -> halfClearRed[at]), 1, 1, 1))
                .containsExactly(76);
        assertThat(pixels(image("jpeg", BufferedImage.TYPE_3BYTE_BGR, 16, 16, at -> 200 - at % 3 * 80), 3, 1, 1))
                .usingComparatorWithPrecision(2.0)
                .containsExactly(200, 120, 40);
    }

    @Test
    void resizingAveragesTheAreaThatAPixelCovers() {
        assertThat(pixels(grey(1, 3, at -> at * 90), 1, 1, 2)).containsExactly(30, 150);
        assertThat(pixels(grey(2, 1, at -> at * 100), 1, 3, 1)).containsExactly(0, 50, 100);
    }

    @Test
    void photographIsTurnedAsItsExifSays() {
        byte[] darkLeft = image("jpeg", BufferedImage.TYPE_BYTE_GRAY, 8, 16, at -> at % 16 < 8 ? 0 : 255);
        // One tag, which says that the picture is to be turned clockwise.
        byte[] exif = HexFormat.of()
                .parseHex("ffe1001e457869660000" + "4d4d002a00000008" + "0001" + "011200030000000100060000");
        byte[] turned = ByteBuffer.allocate(darkLeft.length + exif.length)
                .put(darkLeft, 0, 2)
                .put(exif)
                .put(darkLeft, 2, darkLeft.length - 2)
                .array();

        assertThat(pixels(turned, 1, 2, 2)).usingComparatorWithPrecision(2.0).containsExactly(0, 0, 255, 255);
    }

    @Test
    void damagedImageIsRefusedByName() {
        SampleImages.fill(samples, "cat", "dog");
        byte[] jpeg = image("jpeg", BufferedImage.TYPE_3BYTE_BGR, 32, 32, at -> at * at);
        byte[] flipped = grey(2, 3, at -> at);
        flipped[flipped.length - 20] ^= 1;
        byte[] huge = ByteBuffer.wrap(grey(2, 3, at -> at))
                .putInt(16, 90_000)
                .putInt(20, 90_000)
                .array();

        assertThat(refusal(Arrays.copyOf(jpeg, jpeg.length - 100))).contains("bad.png: the image is truncated");
        assertThat(refusal(flipped)).contains("corrupt");
        assertThat(refusal(Samples.utf8("GIF89a"))).contains("bad.png: the image is truncated");
        assertThat(refusal(Samples.utf8("<html>Not found</html>"))).contains("bad.png: despite its name");
        assertThat(refusal(SampleImages.withSoundChecksums(huge))).contains("90000 x 90000 pixels");
    }

    @Test
    void foldersThatAreNoClassesAreRefused() {
        SampleImages.fill(samples, "outer/train", "outer/test");

        assertThat(samples.refusalWith(samples.folder(), "")).contains("only one class", "'outer'");
        assertThat(samples.refusalWith(samples.folder().resolve("outer"), "")).contains("train/cat/1.png");
    }

    @ParameterizedTest
    @CsvSource({
        "training_set, test_set",
        "seg_train/seg_train, seg_test/seg_test",
        "TrainImages, val2017",
        "train/train, testset"
    })
    void splitsAreKnownByTheWordsInTheirNames(String train, String test) {
        SampleImages.fill(samples, train + "/cats", train + "/dogs", test + "/cats", "seg_pred/seg_pred");
        Samples.Read read = read("");

        assertThat(read.schema().classes()).containsExactly("cats", "dogs");
        assertThat(List.of(read.train().size(), read.test().size())).containsExactly(10, 5);
        assertThat(String.join(" ", read.notes())).contains("'" + train + "'", "'" + test + "'", "Ignored 5 files");
    }

    @Test
    void classesMayHaveTheWordOfASplitInTheirNames() {
        SampleImages.fill(samples, "bullet_train/photos", "cat", "dog", "eel", "test_tube/photos");
        Samples.Read read = read("");

        assertThat(read.schema().classes()).hasSize(5);
        assertThat(read.notes()).anyMatch(note -> note.contains("'bullet_train', 'test_tube' as classes"));
    }

    @Test
    void splitsWithoutClassesOrInSeveralPartsAreRefused() {
        SampleImages.fill(samples, "flat/train_images", "flat/test_images");
        SampleImages.fill(samples, "parts/train_1/cat", "parts/train_2/dog", "parts/test/cat");

        assertThat(samples.refusalWith(samples.folder().resolve("flat"), "")).contains("train/cat/1.png");
        assertThat(samples.refusalWith(samples.folder().resolve("parts"), ""))
                .contains("'train_1', 'train_2'", "data.path");
    }

    @Test
    void splitThatSharesNoClassWithTrainingIsNotTestedOn() {
        SampleImages.fill(samples, "train/cat", "train/dog", "test/unknown");
        Samples.Read drawn = read("");
        SampleImages.fill(samples, "val/cat");
        Samples.Read validated = read("");

        assertThat(List.of(drawn.train().size(), drawn.test().size())).containsExactly(8, 2);
        assertThat(List.of(validated.train().size(), validated.test().size())).containsExactly(10, 5);
        assertThat(List.of(drawn, validated)).allSatisfy(read -> {
            assertThat(read.schema().classes()).containsExactly("cat", "dog");
            assertThat(read.notes()).anyMatch(note -> note.contains("'test'") && note.contains("no class"));
        });
    }

    @Test
    void classThatTheSplitsSpellDifferentlyIsRefused() {
        SampleImages.fill(samples, "train/Cat", "train/dog", "test/cat", "test/dog");

        assertThat(samples.refusalWith(samples.folder(), "")).contains("'test/cat'", "'train/Cat'", "Rename");
    }

    @ParameterizedTest
    @CsvSource({"png, 120, 255", "png, 4000, 4095", "tiff, 65000, 65535"})
    void sixteenBitsAreKeptForTrainingAndForPredicting(String format, int brightest, float divisor) {
        for (int i = 0; i < 10; i++) {
            int value = brightest - i % 2;
            samples.write(
                    i % 2 + "/" + i + "." + format, image(format, BufferedImage.TYPE_USHORT_GRAY, 1, 1, at -> value));
        }
        Samples.Read read = read("");

        assertThat(read.rows())
                .hasSize(10)
                .allMatch(row -> Samples.unpack(row).getFloat() == (brightest - Samples.classOf(row)) / divisor);
        assertThat(new InputEncoder(read.schema().encoding(), read.schema().inputShape())
                        .image(samples.folder().resolve("0/0." + format))
                        .toFloats())
                .containsExactly(brightest / divisor);
    }

    @Test
    void sixteenBitsThatEightWouldHoldAreReadAsEight() {
        SampleImages.fill(samples, "cat", "dog");
        Sha256 shallow = read("").sha256();
        samples.write("cat/0.png", image("png", BufferedImage.TYPE_USHORT_GRAY, 2, 3, at -> at * 257));

        assertThat(read("").sha256()).isEqualTo(shallow);
    }

    @ParameterizedTest
    @CsvSource({"bmp, bmp", "gif, gif", "tiff, tif", "bmp, jpg", "gif, png", "tiff, jpg", "png, webp"})
    void contentTellsTheFormatWhateverTheName(String format, String suffix) throws IOException {
        SampleImages.fill(samples, "cat", "dog");
        Path png = samples.write("cat/0.png", grey(8, 9, at -> at));
        Sha256 clean = read("").sha256();
        Files.delete(png);
        samples.write("cat/0." + suffix, image(format, BufferedImage.TYPE_BYTE_GRAY, 8, 9, at -> at));

        assertThat(read("").sha256()).isEqualTo(clean);
    }

    @Test
    void webpIsRead() {
        // One pixel, saved without loss.
        assertThat(pixels(
                        HexFormat.of()
                                .parseHex(
                                        "524946461e000000574542505650384c110000002f000000000750bc2217a5ff8188e87f0000"),
                        3,
                        1,
                        1))
                .containsExactly(200, 120, 40);
    }

    @Test
    void everyUnreadableImageIsNamedInOneRunOrLeftOut() {
        SampleImages.fill(samples, "cat", "dog");
        Samples.Read clean = read("");
        byte[] jpeg = image("jpeg", BufferedImage.TYPE_3BYTE_BGR, 32, 32, at -> at * at);
        samples.write("cat/cut.jpg", Arrays.copyOf(jpeg, jpeg.length - 100));
        samples.write("dog/empty.png", new byte[0]);
        samples.write("dog/page.jpg", Samples.utf8("<html>"));
        Samples.Read skipped = read("'skipUnreadable': true");

        assertThat(samples.refusalWith(samples.folder(), ""))
                .contains("cat/cut.jpg", "dog/empty.png", "dog/page.jpg", "data.skipUnreadable");
        assertThat(skipped.sha256()).isEqualTo(clean.sha256());
        assertThat(skipped.notes()).anyMatch(note -> note.startsWith("Left out 3") && note.contains("cat/cut.jpg"));
        assertThatThrownBy(() -> DatasetReader.readInputs(
                        samples.folder(), clean.schema(), ReadingOptions.DETECTED, (row, caption) -> {}))
                .hasMessageContainingAll("cat/cut.jpg", "dog/empty.png", "dog/page.jpg");
    }

    @Test
    void emptyClassFolderGetsANote() throws IOException {
        SampleImages.fill(samples, "train/cat", "train/dog");
        Files.createDirectories(samples.folder().resolve("train/eel"));

        assertThat(read("").notes()).anyMatch(note -> note.endsWith("no classes: 'eel'."));
    }

    @Test
    void validationSplitIsHeldOutAndTheTestSplitIsKeptForPredicting() {
        SampleImages.fill(samples, "train/cat", "train/dog", "val/cat", "test/cat", "test/dog");
        Samples.Read read = read("");

        assertThat(read.test()).hasSize(5);
        assertThat(read.notes()).singleElement().asString().contains("Held out 'val'", "left out 'test'");
        assertThat(DatasetReader.readInputs(
                                samples.folder(), read.schema(), ReadingOptions.DETECTED, (row, caption) -> {})
                        .rows())
                .isEqualTo(10);
    }

    private Samples.Read read(String keys) {
        return samples.readWith(samples.folder(), keys);
    }

    private String refusal(byte[] content) {
        samples.write("dog/bad.png", content);
        return samples.refusalWith(samples.folder(), "");
    }

    private double[] pixels(byte[] file, int channels, int height, int width) {
        Picture picture = assertDoesNotThrow(() -> new ImageFile(samples.write("image", file)).decode(false));
        return Arrays.stream(picture.samples(List.of(channels, height, width)))
                .asDoubleStream()
                .toArray();
    }
}
