package dev.assay.dataset.array;

import static dev.assay.dataset.reading.SampleArrays.npy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.reading.SampleArrays;
import dev.assay.dataset.reading.Samples;
import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumpyTest {
    private static final byte[] X = npy("<f8", at -> at * 3 % 41 + 2, 20, 2);
    private static final byte[] Y = npy("<i8", row -> row % 2, 20);

    private Samples samples;
    private Sha256 table;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
        table = samples.read(Samples.table(
                        "a,b,y", 20, row -> (row * 6 % 41 + 2) + "," + ((row * 6 + 3) % 41 + 2) + "," + row % 2))
                .sha256();
    }

    @ParameterizedTest
    @ValueSource(strings = {"<f8", ">f8", "<f4", "<i8", ">i4", "<u2", "|u1", "|i1"})
    void numbersOfAnyTypeAreTheTableThatHoldsThem(String type) {
        assertThat(read("", Map.of("X", npy(type, at -> at * 3 % 41 + 2, 20, 2), "y", npy(type, row -> row % 2, 20)))
                        .sha256())
                .isEqualTo(table);
    }

    @Test
    void layoutsAndNamesDoNotChangeTheDataset() {
        byte[] columnMajor = SampleArrays.inFortranOrder(npy("<f8", at -> (at % 20 * 2 + at / 20) * 3 % 41 + 2, 20, 2));
        byte[] oneHot = npy("|b1", at -> at / 2 % 2 == at % 2 ? 1 : 0, 20, 2);
        byte[] texts = npy("<U2", "20,", "0\0001\0".repeat(10).getBytes(Charset.forName("UTF-32LE")));
        Path labelFirst = samples.write(
                "all.npy", npy("<f4", at -> at % 3 == 0 ? at / 3 % 2 : (at - at / 3 - 1) * 3 % 41 + 2, 20, 3));
        samples.write("split/x.npy", X);
        samples.write("split/y.npy.gz", Samples.gzip(Y));

        assertThat(List.of(
                        read("", Map.of("arr_0", columnMajor, "arr_1", oneHot)),
                        read("", Map.of("data", X, "target", texts, "other", Y)),
                        read("'inputs': 'spectra', 'label': 'kinds'", Map.of("spectra", X, "kinds", Y)),
                        samples.readWith(labelFirst, "'label': 1"),
                        samples.readWith(samples.folder().resolve("split"), "")))
                .map(Samples.Read::sha256)
                .containsOnly(table);
        assertThat(samples.refusalWith(samples.folder().resolve("split/x.npy"), ""))
                .contains("beside it", "their folder");
    }

    @Test
    void halfFloatsAndTheSignBitAreReadRightly() {
        double[] bits = {0x3c00, 0xc100, 0x0001, 0x7bff};

        assertThat(values(npy("<f2", at -> bits[at], 4))).containsExactly(1, -2.5, Math.pow(2, -24), 65_504);
        assertThat(values(npy("<u2", at -> 65_535, 1))).containsExactly(65_535);
        assertThat(values(npy(">i2", at -> -2, 1))).containsExactly(-2);
    }

    @Test
    void bytesInThreeDimensionsAreTheImagesThatIdxHolds() {
        samples.write("idx/train-images-idx3-ubyte", Samples.images(20));
        samples.write("idx/train-labels-idx1-ubyte", Samples.labels(20, row -> row % 2));

        assertThat(read("", Map.of("images", npy("|u1", at -> at, 20, 2, 3), "labels", Y))
                        .sha256())
                .isEqualTo(samples.read(samples.folder().resolve("idx"), null).sha256());
    }

    @Test
    void channelsComeFirstAndAnOwnTestSplitIsKept() {
        Samples.Read read = read(
                "",
                Map.of(
                        "x_train",
                        npy("|u1", at -> at, 20, 5, 1, 3),
                        "y_train",
                        Y,
                        "x_test",
                        npy("|u1", at -> at, 1, 5, 1, 3),
                        "y_test",
                        npy("<i4", row -> 1, 1)));

        assertThat(read.schema().inputShape()).containsExactly(3, 5, 1);
        assertThat(read.test()).containsExactly("000306090c" + "0104070a0d" + "0205080b0e" + "01000000");
    }

    @Test
    void largerRowsShareOneScalingFromTheTrainingRows() {
        Samples.Read read = read(
                "",
                Map.of(
                        "x_train",
                        npy("<f4", at -> at % 2 * 4, 20, 2, 2),
                        "y_train",
                        Y,
                        "x_val",
                        npy("<f4", at -> 102, 1, 2, 2),
                        "y_val",
                        npy("<i4", row -> 1, 1)));
        float[] inputs = Samples.batch(read).inputs().toFloats();

        assertThat(new float[] {inputs[0], inputs[1], inputs[80]})
                .containsExactly(new float[] {-1, 1, 50}, within(1e-5f));
    }

    @Test
    void continuousLabelsAreARegression() {
        Samples.Read read = read("", Map.of("x", npy("<f4", at -> at, 30), "y", npy("<f8", row -> row / 3.0, 30, 1)));

        assertThat(read.schema().classes()).isEmpty();
        assertThat(read.schema().targetScale()).isCloseTo(2.9, within(0.5));
    }

    @Test
    void tokensPredictTheNextOneUnlessTheyHaveLabels() {
        byte[] rows = npy("<i4", at -> at, 20, 5);
        Samples.Read sequence = read("'tokens': true, 'context': 4", Map.of("ids", npy("<u2", at -> at, 100)));
        Samples.Read sentences = read("'tokens': true, 'vocabulary': 128", Map.of("x", rows, "y", Y));
        Samples.Read tagged = read("'tokens': true", Map.of("x", rows, "y", npy("<i8", at -> at % 3, 20, 5)));
        Batch next = Samples.batch(sequence);
        Batch tags = Samples.batch(tagged);

        assertThat(next.labels().toLongs())
                .isEqualTo(
                        Arrays.stream(next.inputs().toLongs()).map(id -> id + 1).toArray());
        assertThat(read("'tokens': true", Map.of("x", rows)).sha256()).isEqualTo(sequence.sha256());
        assertThat(sentences.schema().modelSpec(Map.of(), null))
                .isEqualTo(new ModelSpec(Map.of(), List.of(5), 128, List.of(), 2, null));
        assertThat(tagged.schema().modelSpec(Map.of(), null))
                .isEqualTo(new ModelSpec(Map.of(), List.of(5), 100, List.of(5), 3, null));
        assertThat(tags.labels().toLongs())
                .isEqualTo(
                        Arrays.stream(tags.inputs().toLongs()).map(id -> id % 3).toArray());
        assertThat(refusal("'tokens': true, 'vocabulary': 50", Map.of("x", rows)))
                .contains("row 10", "from 0 to 49");
    }

    @Test
    void whatIsUnsafeOrUnclearIsRefused() {
        assertThat(refusal("", Map.of("x", X, "y", npy("|O", "20,", new byte[9]))))
                .contains("array 'y'", "pickled");
        assertThat(refusal("", Map.of("p", X, "q", Y))).contains("data.inputs to one of 'p', 'q'");
        assertThat(refusal("", Map.of("x", X, "q", Y))).contains("data.label to one of");
        assertThat(refusal("", Map.of("x", X, "y", npy("<i8", row -> 1, 19)))).contains("19 labels for its 20 rows");
        assertThat(refusal("", Map.of("x", X, "y", X))).contains("row 0", "not one-hot");
        assertThat(refusal("", Map.of("x", Arrays.copyOf(X, X.length - 1), "y", Y)))
                .contains("truncated");
        assertThat(refusal("", Map.of("x", Arrays.copyOf(X, X.length + 1), "y", Y)))
                .contains("goes on after");
        assertThat(refusal("", Map.of("x", npy("<f4", at -> at == 9 ? Double.NaN : 1, 20, 2, 2), "y", Y)))
                .contains("row 2", "NaN");
        assertThat(refusal("", Map.of("x", Y))).contains("no labels", "data.tokens");
    }

    @Test
    void sizesOverTheLimitsAreRefusedFromTheHeaderAlone() {
        assertThat(refusal("", Map.of("x", npy("<f8", "99999999999, 9", new byte[0]))))
                .contains("limit of 8589934592 bytes");
        assertThat(refusal("", Map.of("x", npy("|u1", "20, 9999999999, 9999999999", new byte[0]))))
                .contains("values in a row");
        assertThat(refusal("", Map.of("x", npy("|u1", "20, 70000", new byte[0]))))
                .contains("limit of 65536");
    }

    private double[] values(byte[] file) {
        try (ArrayReader reader = new ArrayReader(ArrayFile.of(samples.write("values.npy", file)))) {
            return Stream.generate(reader::next)
                    .limit(reader.header().rows())
                    .flatMapToDouble(Arrays::stream)
                    .toArray();
        }
    }

    private Samples.Read read(String keys, Map<String, byte[]> arrays) {
        return samples.readWith(samples.write("arrays.npz", SampleArrays.npz(arrays)), keys);
    }

    private String refusal(String keys, Map<String, byte[]> arrays) {
        return samples.refusalWith(samples.write("arrays.npz", SampleArrays.npz(arrays)), keys);
    }
}
