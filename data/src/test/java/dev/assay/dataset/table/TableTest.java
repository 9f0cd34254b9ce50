package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema.Storage;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Samples;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void shippedDigitsKeepTheirHashAndTheirPackedBits() {
        Samples.Read digits = samples.read(Path.of("../examples/digits/digits.csv"), "digit");

        assertThat(digits.schema().inputShape()).containsExactly(64);
        assertThat(digits.schema().storage()).isEqualTo(Storage.FLOAT);
        assertThat(digits.schema().classes()).containsExactly("0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
        assertThat(digits.train()).hasSize(1438);
        assertThat(digits.test()).hasSize(359);
        Sha256 packed = Sha256.of(Samples.utf8(digits.rows().collect(Collectors.joining())));
        assertThat(List.of(DatasetReader.VERSION, digits.sha256().abbreviated(), packed.abbreviated()))
                .as("whoever changes these must raise the version")
                .isEqualTo(List.of(3, "54545499fefd", "c70561e8db05"));
    }

    @Test
    void aFifthOfEachClassIsHeldOutAndNoRowIsLostOrShared() {
        Samples.Read read = samples.read(Samples.table(
                "x,y", 113, row -> row + "," + (row < 100 ? "a" : row < 110 ? "b" : row < 112 ? "c" : "d")));

        assertThat(read.test().stream().collect(Collectors.groupingBy(Samples::classOf, Collectors.counting())))
                .isEqualTo(Map.of(0, 20L, 1, 2L, 2, 1L));
        assertThat(read.rows()).hasSize(113).doesNotHaveDuplicates();
        assertThat(read.notes()).anyMatch(note -> note.contains("one row each") && note.contains("'d'"));
    }

    @Test
    void scalingIsFittedOnTrainingRowsAlone() {
        List<Double> inputs = samples.read(Samples.table()).train().stream()
                .map(row -> (double) Samples.unpack(row).getFloat(Float.BYTES))
                .toList();

        assertThat(inputs.stream().mapToDouble(input -> input).sum()).isCloseTo(0, within(1e-5));
        assertThat(inputs.stream().mapToDouble(input -> input * input).sum()).isCloseTo(inputs.size(), within(1e-5));
    }

    @Test
    void encodingLeadsBackToTheRawValuesAndTheirLabels() {
        Samples.Read read = samples.read(Samples.table());
        JsonNode width = read.schema().encoding().at("/columns/0");

        assertThat(read.schema().encoding().get("label").asText()).isEqualTo("kind");
        assertThat(width.get("name").asText()).isEqualTo("width");
        assertThat(read.rows()).allSatisfy(row -> {
            double raw = Samples.unpack(row).getFloat() * width.get("scale").asDouble()
                    + width.get("mean").asDouble();
            assertThat(raw % 3).isCloseTo(Samples.classOf(row) + 0.5, within(1e-4));
        });
    }

    @Test
    void constantColumnBecomesZeroAndLargeOffsetsKeepTheirDifferences() {
        Samples.Read read = samples.read(
                Samples.table("same,time,y", 30, row -> "0.1," + (1_700_000_000_000L + row) + "," + row % 2));

        assertThat(read.rows().map(row -> Samples.unpack(row).getFloat())).containsOnly(0f);
        assertThat(read.rows()).doesNotHaveDuplicates();
    }

    @Test
    void numericClassesSortByValueAndIgnoreSpelling() {
        List<String> labels = List.of("10", "1.0", "2", "1", "-0", "0", "1e1");

        assertThat(samples.read(Samples.table("x,y", 28, row -> row + "," + labels.get(row % 7)))
                        .schema()
                        .classes())
                .containsExactly("0", "1", "2", "10");
    }

    @Test
    void singleLettersKeepTheirCase() {
        assertThat(samples.read(Samples.table("x,y", 20, row -> row + "," + "aAy".charAt(row % 3)))
                        .schema()
                        .classes())
                .containsExactly("A", "a", "y");
    }

    @ParameterizedTest
    @CsvSource({
        "a;Kind;kind, kind, kind",
        "a;Kind;kind, Kind, Kind",
        "a;Kind;b, KIND, Kind",
        "target;Class;b,, Class",
        "a;b;c,, c",
        "400;410;label,, label"
    })
    void labelIsTheNamedColumnElseAUsualOneElseTheLast(String header, String label, String chosen) {
        Path file = samples.write(Samples.table(header, 20, row -> row % 2 + ";" + row % 3 + ";" + row % 4));
        Samples.Read read = samples.read(file, label);

        assertThat(read.schema().encoding().get("label").asText()).isEqualTo(chosen);
        assertThat(read.notes().stream().anyMatch(note -> note.contains("data.label")))
                .isEqualTo(label == null);
    }

    @Test
    void hashChangesWithAValueALabelOrAClassName() {
        String table = Samples.table();

        assertThat(Stream.of(
                                table,
                                table.replace("-7", "-8"),
                                table.replace("-7,café", "-7,tea"),
                                table.replace("tea", "tee"))
                        .map(text -> samples.read(text).sha256()))
                .doesNotHaveDuplicates();
    }

    @Test
    void rowsSurviveManyBlocksOfTheRowFile() {
        Samples.Read read = samples.read(Samples.table("x,y", 30_000, row -> row + "," + row % 2));

        assertThat(read.rows().distinct().count()).isEqualTo(30_000);
    }
}
