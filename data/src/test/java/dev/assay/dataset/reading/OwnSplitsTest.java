package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.ModelInputs;
import dev.assay.dataset.RowProgress;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.JobParser;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnSplitsTest {
    private static final String TABLE = "size,colour,y\n" + "1.5,red,p\n2.5,green,q\n,blue,r\n4.5,red,q\n".repeat(5);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"rows.csv", "rows.jsonl", "rows.txt", "images", "quantities.csv"})
    void splitThatHoldsTheTrainingRowsIsEncodedAsTheyAre(String name) throws IOException {
        Path path = folder.resolve(name);
        switch (name) {
            case "rows.csv" -> write(name, TABLE);
            case "rows.jsonl" ->
                write(name, "{\"text\": \"a\", \"y\": \"p\"}\n{\"text\": \"b c\", \"y\": \"q\"}\n".repeat(6));
            case "rows.txt" -> write(name, "The quick brown fox. ".repeat(200));
            case "quantities.csv" ->
                write(
                        name,
                        IntStream.range(0, 30)
                                .mapToObj(i -> i % 7 + "," + i + ".5\n")
                                .collect(Collectors.joining("", "x,y\n", "")));
            default -> {
                for (int i = 0; i < 12; i++) {
                    BufferedImage image = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
                    image.setRGB(1, 2, 1_234_567 * i);
                    ImageIO.write(
                            image,
                            "png",
                            Files.createDirectories(path.resolve("c" + i % 2))
                                    .resolve(i + ".png")
                                    .toFile());
                }
            }
        }
        String label = name.endsWith("txt") || name.equals("images") ? null : "y";

        try (Dataset dataset = read(new DataSources(path, path, path, null), label)) {
            assertThat(rows(dataset, dataset.test()))
                    .hasSizeGreaterThan(11)
                    .containsExactlyInAnyOrderElementsOf(rows(dataset, dataset.train()));
            assertThat(rows(dataset, dataset.reportOnly().orElseThrow())).isEqualTo(rows(dataset, dataset.test()));
        }
    }

    @Test
    void splitsHaveNoSayInTheEncodingOrTheOrderAndColumnsGoByName() throws IOException {
        Path rows = write("rows.csv", TABLE);
        Path other = write("other.csv", "y;extra;colour;size\nq;1;Green;900,5\n;1;red;1\np;1;pink;2\n");

        try (Dataset plain = read(new DataSources(rows), "y");
                Dataset tested = read(new DataSources(rows, null, other, null), "y");
                Dataset validated = read(new DataSources(rows, other, null, null), "y")) {
            assertThat(tested.sha256()).isEqualTo(plain.sha256());
            assertThat(rows(tested, tested.test())).isEqualTo(rows(plain, plain.test()));
            assertThat(List.of(validated.train().rows(), validated.test().rows()))
                    .containsExactly(20, 2);
            assertThat(validated.schema().encoding().at("/columns/0/mean").asDouble())
                    .isCloseTo(8.5 / 3, within(1e-12));
            assertThat(String.join("\n", validated.notes()))
                    .contains("'pink'", "Left out 1 of 3")
                    .doesNotContain("Held out");
        }
    }

    @Test
    void splitWithAnUnknownClassOrWithoutLabelsIsRefused() throws IOException {
        Path rows = write("rows.csv", TABLE);

        assertThatThrownBy(() -> read(
                        new DataSources(rows, write("a.csv", "size,colour,y\n1,red,z\n2,red,p\n"), null, null), "y"))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContainingAll("a.csv", "'z'");
        assertThatThrownBy(() ->
                        read(new DataSources(rows, null, write("b.csv", "size,colour\n1,red\n2,red\n"), null), "y"))
                .hasMessageContainingAll("b.csv", "no row with a label");
    }

    @Test
    void keptEncodingGivesARowTheBytesThatItHadWhateverTheOthersAre() throws IOException {
        Path rows = write("rows.csv", TABLE);
        Path later = write("later.csv", "note,colour,size,y\n" + "a,green,2.5,q\nb,pink,700,r\n".repeat(6));
        try (Dataset first = read(new DataSources(rows), "y")) {
            ModelInputs model = ModelInputs.of(first.schema());

            try (Dataset second = read(new DataSources(later).keeping(model), null)) {
                assertThat(ModelInputs.of(second.schema())).isEqualTo(model);
                assertThat(rows(second, second.train()).get(0)).isIn(rows(first, first.train()));
                assertThat(String.join("\n", second.notes())).contains("'pink'");
            }
            Path otherClass = write("other.csv", TABLE.replace(",r\n", ",s\n"));
            assertThatThrownBy(() -> read(new DataSources(otherClass).keeping(model), "y"))
                    .hasMessageContaining("'s'");
        }
    }

    @Test
    void keptEncodingKeepsWhatStandsForAGap() throws IOException {
        DataSpec marked = JobParser.parse(Json.MAPPER.readTree("""
                        {"data": {"path": "x", "label": "y", "missing": ["-999"]}, "model": {}}""")).data();
        try (Dataset first = DatasetReader.read(
                        new DataSources(write("rows.csv", TABLE)),
                        marked,
                        folder.resolve("scratch"),
                        RowProgress.UNSEEN);
                Dataset second = read(
                        new DataSources(write("later.csv", "colour,size,y\n" + "green,-999,q\nred,2,r\n".repeat(6)))
                                .keeping(ModelInputs.of(first.schema())),
                        null)) {
            assertThat(rows(second, second.train()))
                    .allSatisfy(
                            row -> assertThat(row.order(ByteOrder.LITTLE_ENDIAN).getFloat(0))
                                    .isBetween(-5f, 5f));
        }
    }

    @Test
    void keptVocabularyKeepsEachCharactersIndex() throws IOException {
        try (Dataset first = read(new DataSources(write("a.txt", "abc".repeat(900))), null);
                Dataset second = read(
                        new DataSources(write("b.txt", "bc".repeat(900))).keeping(ModelInputs.of(first.schema())),
                        null)) {
            IntBuffer tokens = rows(second, second.train())
                    .get(0)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asIntBuffer();

            assertThat(List.of(tokens.get(), tokens.get())).containsExactlyInAnyOrder(1, 2);
        }
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Dataset read(DataSources sources, String label) {
        return DatasetReader.read(
                sources, new DataSpec("", label, null), folder.resolve("scratch"), RowProgress.UNSEEN);
    }

    private static List<ByteBuffer> rows(Dataset dataset, Dataset.Split split) {
        return IntStream.range(0, split.rows())
                .mapToObj(index -> {
                    ByteBuffer row = ByteBuffer.allocate(split.rowBytes(index, dataset.schema()));
                    split.copyRow(index, row);
                    return row.flip();
                })
                .toList();
    }
}
