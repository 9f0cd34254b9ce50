package dev.assay.dataset.reading;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.message.Json;
import java.awt.image.BufferedImage;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What version 0.1.0 made of these files. Whoever changes one must raise {@link DatasetReader#VERSION}. */
class ReleaseHashesTest {
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    /** Too few words for the statistics of any language. */
    private static final String SHEET = Samples.table(
            "n;sex;Größe", 40, row -> row + ",5;" + "MF".charAt(row % 2) + ";" + (row % 3 == 0 ? "µ" : "€"));

    private static final String LATE_ACCENT =
            Samples.table("x,y", 30_000, row -> row % 7 + "," + (row < 29_990 ? "tea" : "it’s café"));
    private static final String ENGLISH = "And the rest of the thing is in the other room.\n".repeat(40) + "Café.";
    private static final String MIXED = Samples.table(
            "id,day,town,size,y",
            40,
            row -> row + "," + (10 + row % 19) + "/03/2024 10:30," + "abc".charAt(row % 3) + ","
                    + (row % 9 == 0 ? "NA" : row * 1.25) + "," + row % 2);

    static Stream<Arguments> datasets() {
        byte[] labels = SampleArrays.npy("<i8", row -> row % 2, 20);
        byte[] tokens = SampleArrays.npy("<i4", at -> at % 11, 20, 5);
        return Stream.of(
                example("penguins/penguins.csv", "'label': 'species'", "53155b076ed9 f6e925838983"),
                example("penguins/penguins.csv", "'label': 'bill_length_mm'", "35c3f6a59cc0 25a12595d02c"),
                example("char-transformer/opticks.txt", "", "8fec9aad955d 478819288e0c"),
                file("windows.csv", SHEET.getBytes(WINDOWS), "", "450b6319790e e29510ba7cd4"),
                file("wide.csv", SHEET.getBytes(UTF_16LE), "", "450b6319790e e29510ba7cd4"),
                file("late-windows.csv", LATE_ACCENT.getBytes(WINDOWS), "", "f553cf909575 ad256effc5b9"),
                file("late.csv.gz", Samples.gzip(LATE_ACCENT.getBytes(UTF_8)), "", "f553cf909575 ad256effc5b9"),
                file("english.txt", ENGLISH.getBytes(UTF_8), "'context': 8", "da5a15c20900 136b0422a5cb"),
                file("mixed.csv", MIXED.getBytes(UTF_8), "", "7c59acec412e 3f563bcf84ea"),
                file(
                        "lone.npy",
                        SampleArrays.npy(">f4", at -> at % 3 == 2 ? at % 2 : at * 0.3, 20, 3),
                        "",
                        "e2bf1cf10373 a10a9c9ea080"),
                arrays(
                        "colour.npz",
                        SampleArrays.npy("|u1", at -> at, 20, 5, 2, 3),
                        labels,
                        "",
                        "df8412ff83cd df9045f333ec"),
                arrays(
                        "grids.npz",
                        SampleArrays.npy("<f8", Math::sqrt, 20, 2, 2),
                        labels,
                        "'task': 'regression'",
                        "6e8a844f8bb4 6e1f2d329001"),
                arrays("sentences.npz", tokens, labels, "'tokens': true", "2693d48ef9f1 67806471be03"),
                arrays(
                        "tagged.npz",
                        tokens,
                        SampleArrays.npy("<i2", at -> at % 3, 20, 5),
                        "'tokens': true",
                        "6a6d5bee794f 28ebd1496099"),
                file(
                        "sequence.npy",
                        SampleArrays.npy("<u2", at -> at % 13, 200),
                        "'tokens': true, 'context': 4",
                        "40f753b30a6d 9f89e2461b7f"),
                folder(
                        "idx",
                        Map.of(
                                "train-images-idx3-ubyte",
                                Samples.images(12),
                                "train-labels-idx1-ubyte",
                                Samples.labels(12, row -> row % 3),
                                "t10k-images-idx3-ubyte",
                                Samples.images(2),
                                "t10k-labels-idx1-ubyte",
                                Samples.labels(2, row -> row * 4)),
                        "",
                        "71ecab38b2e5 3b9784884f3f"),
                folder(
                        "transparent",
                        images(BufferedImage.TYPE_4BYTE_ABGR),
                        "'imageSize': [3, 4]",
                        "4d98c9cb85b0 09f9d4ebef6a"),
                folder(
                        "palette",
                        images(BufferedImage.TYPE_BYTE_INDEXED),
                        "'channels': 1",
                        "779a614396fa 52c1e9fc2fe5"));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("datasets")
    void keepsItsHashAndItsPackedBits(Function<Samples, Path> saved, String keys, String hashes, @TempDir Path folder) {
        Samples samples = new Samples(folder);
        Samples.Read read = samples.readWith(saved.apply(samples), keys);
        String packed =
                new String(Json.bytes(read.schema()), UTF_8) + read.rows().collect(Collectors.joining());

        assertThat(read.sha256().abbreviated() + " "
                        + Sha256.of(Samples.utf8(packed)).abbreviated())
                .isEqualTo(hashes);
    }

    private static Arguments dataset(String name, Function<Samples, Path> saved, String keys, String hashes) {
        return arguments(Named.of(name, saved), keys, hashes);
    }

    private static Arguments example(String path, String keys, String hashes) {
        return dataset(path, samples -> Path.of("../examples", path), keys, hashes);
    }

    private static Arguments file(String name, byte[] content, String keys, String hashes) {
        return dataset(name, samples -> samples.write(name, content), keys, hashes);
    }

    private static Arguments arrays(String name, byte[] x, byte[] y, String keys, String hashes) {
        return file(name, SampleArrays.npz(Map.of("x", x, "y", y)), keys, hashes);
    }

    private static Arguments folder(String name, Map<String, byte[]> files, String keys, String hashes) {
        Function<Samples, Path> saved = samples -> {
            files.forEach(samples::write);
            return samples.folder();
        };
        return dataset(name, saved, keys, hashes);
    }

    private static Map<String, byte[]> images(int type) {
        Map<String, byte[]> files = new HashMap<>();
        for (int i = 0; i < 12; i++) {
            int step = 7 + i;
            files.put(i % 2 + "/" + i + ".png", SampleImages.image("png", type, 5, 7, at -> at * step % 256));
        }
        return files;
    }
}
