package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.Schema;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.InputEncoder;
import dev.assay.dataset.reading.Samples;
import dev.assay.executor.Tensor;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as pandas and R leave them. */
class TableFilesTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void numbersBetweenSpacesAreATableUnderAnyNameAndSumsAreText() {
        String table = Samples.table("1.209,76.27,0", 30, row -> row + ".125," + row * row + ".5," + row % 2);
        Path spaced = samples.write("rows.txt", Samples.utf8(table.replace(",", "   ")));
        Path sums = samples.write(
                "sums.txt", Samples.utf8(Samples.table("0 + 0 = 0", 99, row -> row + " + 1 = " + (row + 1))));

        assertThat(samples.read(spaced, null).sha256())
                .isEqualTo(samples.read(table).sha256());
        assertThat(samples.read(sums, null).schema().tokens()).isPositive();
    }

    @Test
    void betweenSingleSpacesACellMayBeEmptyOrQuoted() {
        String table = Samples.table(
                "x,town,y",
                20,
                row -> (row == 7 ? "" : row + ".5")
                        + (row % 3 == 0 ? ",\"New_York\"," : row == 4 ? ",," : ",Rome,")
                        + row % 2);

        assertThat(samples.read(table.replace(',', ' ').replace('_', ' ')).sha256())
                .isEqualTo(samples.read(table.replace('_', ' ')).sha256());
    }

    @Test
    void wordsBetweenSpacesNeedTheOption() {
        Path file = samples.write(Samples.table("colour kind", 20, row -> row % 2 == 0 ? "red hot" : "blue cold"));

        assertThat(samples.refusalWith(file, "")).contains("data.separator");
        assertThat(samples.inspect(file, "'separator': 'space'").classes()).containsExactly("cold", "hot");
    }

    @Test
    void repeatedNameMattersOnlyAmongColumnsInUse() {
        Path file = samples.write(
                Samples.table("size,gap,size,y", 20, row -> row % 5 + "," + row % 3 + "," + row % 7 + "," + row % 2));
        Schema schema = samples.readWith(file, "'drop': 3").schema();
        List<Tensor> inputs = new ArrayList<>();
        DatasetReader.readInputs(
                file, schema, Samples.options("'drop': 3").reading(), (row, caption) -> inputs.add(row));

        assertThat(schema.encoding().findValuesAsText("name")).containsExactly("size", "gap");
        assertThat(inputs.get(5)).isEqualTo(new InputEncoder(schema.encoding(), schema.inputShape()).values(0, 2));
        assertThat(samples.inspect(file, "'drop': 'size'").features()).isEqualTo(1);
        assertThat(samples.inspect(file, "'columns': ['gap']").features()).isEqualTo(1);
        assertThat(samples.refusalWith(file, "")).contains("column 1 has the same name", "data.drop");
        assertThat(samples.refusalWith(file, "'format': 'records'")).contains("column 1 has the same name");
        assertThatThrownBy(() -> DatasetReader.readInputs(file, schema, ReadingOptions.DETECTED, (row, caption) -> {}))
                .hasMessageContaining("same name");
    }

    @Test
    void folderIsTrainedOnItsTrainingFileAndTestedOnTheOther() {
        Path train = split("train.csv", "n,x,y", 20, row -> row + "," + row + ".5," + row % 2);
        Path test = split("test.csv", "y;x;n", 5, row -> "1;" + (100 + row) + ".5;" + row);

        Samples.Read read = samples.read(train.getParent(), "y");

        assertThat(read.train()).hasSize(20);
        assertThat(read.test())
                .hasSize(5)
                .allMatch(
                        row -> Samples.classOf(row) == 1 && Samples.unpack(row).getFloat() > 10);
        assertThat(read.schema().encoding().at("/columns/0/mean").asDouble()).isEqualTo(10);
        assertThat(DatasetReader.files(train.getParent())).containsExactly(train, test);
    }

    @Test
    void validationFileIsHeldOutAndTheTestFileIsPredictedOn() {
        Path folder =
                split("train.csv", "x,y", 20, row -> row + ".5," + row % 2).getParent();
        split("val.csv", "x,y", 4, row -> row + ".5," + row % 2);
        split("test.csv", "x,y", 7, row -> row + ".5," + row % 2);

        Samples.Read read = samples.read(folder, "y");

        assertThat(read.test()).hasSize(4);
        assertThat(read.notes()).contains("Left out 'test.csv'.");
        assertThat(DatasetReader.readInputs(folder, read.schema(), ReadingOptions.DETECTED, (row, caption) -> {})
                        .rows())
                .isEqualTo(7);
    }

    @Test
    void testFileWithoutLabelsIsLeftOut() {
        Path train = split("train.csv", "y,x,z", 20, row -> row % 2 + "," + row + ".5," + row % 3);
        split("test.csv", "x,z", 5, row -> row + ".5,1");

        Samples.Read read = samples.read(train.getParent(), "y");

        assertThat(read.sha256()).isEqualTo(samples.read(train, "y").sha256());
        assertThat(read.notes()).anyMatch(note -> note.startsWith("Did not test on"));
        assertThat(samples.refusal(train.getParent(), null)).contains("test.csv", "column 'y'", "data.label");
    }

    @Test
    void badCellIsRefusedInItsOwnFile() {
        Path train = split("train.csv", "x,y", 20, row -> row + ".5," + row % 2);
        split("test.csv", "y,x", 5, row -> "1," + (row == 2 ? "ten" : "1.5"));

        assertThat(samples.refusal(train.getParent(), "y")).contains("test.csv, line 4, column 2 ('x')");
    }

    /** The archive is cut short, so whatever read to its end would be refused for that. */
    @ParameterizedTest
    @ValueSource(strings = {"a", "a\n"})
    void endlessCellOfAnArchiveIsRefusedBeforeTheRestIsUnpacked(String piece) {
        byte[] whole =
                Samples.gzip(Samples.utf8(Samples.table() + "1,2,\"" + piece.repeat(4 * RowReader.ROW_CHARACTERS)));
        Path file = samples.write("rows.csv.gz", Arrays.copyOf(whole, whole.length - 20));

        assertThat(samples.refusalWith(file, "")).contains("line 32: the row is longer than the limit");
        assertThat(samples.refusalWith(file, "'format': 'records'"))
                .contains("line 32: the row is longer than the limit");
    }

    private Path split(String name, String header, int rows, IntFunction<String> row) {
        return samples.write("splits/" + name, Samples.utf8(Samples.table(header, rows, row)));
    }
}
