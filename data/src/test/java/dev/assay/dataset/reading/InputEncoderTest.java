package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.executor.Tensor;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.ReadingOptions;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputEncoderTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void rawTableGivesTheBitsThatWereTrainedOnHoweverItIsSaved() throws IOException {
        Samples.Read read = samples.read(Samples.PENGUINS, "species");
        String withoutLabels = Files.readString(Samples.PENGUINS).replaceAll("(?m)^\\w+,(\\w+),(.*)$", "$2,$1");
        List<Tensor> encoded = new ArrayList<>();

        encoder(read)
                .table(
                        samples.write(withoutLabels.replace(',', ';').replace('.', ',')),
                        ReadingOptions.DETECTED,
                        encoded::add);

        assertThat(encoded).containsExactlyInAnyOrderElementsOf(inputs(read));
    }

    @Test
    void newRowIsReadAsTheTrainingTableWas() {
        String table = Samples.table(
                "day;size;colour;y",
                20,
                row -> (row + 1) + "/02/2024;" + (row + 1) + ".000;" + (row % 3 == 0 ? "red;" : "blue;") + row % 2);
        Samples.Read read = samples.readWith(samples.write(table), "'decimal': 'comma', 'missing': ['-']");
        InputEncoder encoder = encoder(read);

        assertThat(encoder.row(Map.of("Day", "1/2/2024", "size", "1.000", "colour", " RED", "other", "x")))
                .isIn(inputs(read));
        assertThat(encoder.row(Map.of("day", "", "size", "-", "colour", "green"))
                        .toFloats())
                .containsExactly(0, 0, 0, 0);
        assertThatThrownBy(() -> encoder.row(Map.of("day", "", "colour", ""))).hasMessageContaining("no column 'size'");
        assertThatThrownBy(() -> encoder.row(Map.of("day", "", "size", "big", "colour", "")))
                .hasMessageContaining("'big' is not a plain number");
        assertThatThrownBy(() -> encoder.text("red"))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContaining("cannot take text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"|u1", "<f4"})
    void arrayRowIsTurnedAndScaledAsInTraining(String type) {
        byte[] arrays = SampleArrays.npz(Map.of(
                "x", SampleArrays.npy(type, at -> at, 10, 5, 1, 3), "y", SampleArrays.npy("<i4", row -> row % 2, 10)));
        Samples.Read read = samples.read(samples.write("arrays.npz", arrays), null);

        assertThat(encoder(read).values(IntStream.range(15, 30).asDoubleStream().toArray()))
                .isIn(inputs(read));
        assertThatThrownBy(() -> encoder(read).values(1, 2)).hasMessageContaining("the model takes 15");
    }

    @Test
    void imageIsBroughtToTheTrainingShape() {
        SampleImages.fill(samples, "cat", "dog");
        Samples.Read read = samples.read(samples.folder(), null);
        Path doubled =
                samples.write("new.png", SampleImages.image("png", BufferedImage.TYPE_3BYTE_BGR, 2, 6, at -> at / 6));

        assertThat(encoder(read).image(doubled)).isIn(inputs(read));
    }

    @Test
    void textGivesTheIdsOfItsLastCharacters() {
        InputEncoder encoder =
                encoder(samples.readWith(samples.write("book", Samples.utf8("cab\n".repeat(20))), "'context': 3"));

        assertThat(encoder.text("abc\r\n").toLongs()).containsExactly(2, 3, 0);
        assertThatThrownBy(() -> encoder.text("z")).hasMessageContaining("'z' is not in the model's vocabulary");
    }

    @Test
    void newerEncodingIsRefused() {
        assertThatThrownBy(() -> new InputEncoder(Json.MAPPER.createObjectNode().put("version", 2), List.of(1)))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContaining("Upgrade");
    }

    /** By way of JSON text, as a saved schema goes. */
    private static InputEncoder encoder(Samples.Read read) {
        Schema saved = Json.parse(Json.bytes(read.schema()), Schema.class);
        return new InputEncoder(saved.encoding(), saved.inputShape());
    }

    private static List<Tensor> inputs(Samples.Read read) {
        float[] all = Samples.batch(read).inputs().toFloats();
        int width = read.schema().inputValues();
        return IntStream.range(0, all.length / width)
                .mapToObj(row -> Tensor.ofFloats(
                        read.schema().inputShape(), Arrays.copyOfRange(all, row * width, (row + 1) * width)))
                .toList();
    }
}
