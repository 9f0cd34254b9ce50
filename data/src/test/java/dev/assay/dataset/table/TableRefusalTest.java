package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.reading.Samples;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableRefusalTest {
    private static final String CLEAN = Samples.table();

    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"1d", "2f", "Infinity", "0x1p3", "1e99", "ten", "5%", "(5)", "1 00", "$5%", "($5", "1e", "-"})
    void featureThatIsNoPlainNumberIsRefusedAtItsPlace(String cell) {
        assertThat(samples.refusal(CLEAN.replace("1.5,-6", "1.5," + cell)))
                .contains("table.csv, line 3, column 2 ('depth'): ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    1.5,tea              | line 3: the row has 2 cells, but the header on line 1 has 3
                    1,5,-6,tea           | line 3: the row has 4 cells
                    1.5,-6,Water.        | 'water' looks like another spelling of 'Water.' on line 3
                    1.5,-6,"tea          | line 3: a quote is not closed
                    1.5,"1,23.5",tea     | '1,23.5' is not a plain number
                    1.5,"12,34",tea      | mix decimal points and commas
                    width,depth,kind     | line 3: the header is repeated
                    """)
    void badRowIsRefusedWithItsCause(String row, String message) {
        assertThat(samples.refusal(CLEAN.replace("1.5,-6,tea", row))).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    0,1,2             | line 1: it is not clear whether the table has a header
                    400,410,kind      | Set data.header to true or false
                    width,kind        | line 2: the row has 3 cells, but the header on line 1 has 2
                    width,width,kind  | column 1 has the same name
                    ,depth,kind       | line 1, column 1: the column has no name
                    Label,LABEL,kind  | several columns are named 'label'
                    """)
    void badHeaderIsRefusedWithItsCause(String header, String message) {
        assertThat(samples.refusal(CLEAN.replace("width,depth,kind", header))).contains(message);
    }

    @Test
    void classNamedLikeALabelColumnDoesNotPassForAHeader() {
        Samples.Read read =
                samples.read(Samples.table("1,2,target", 20, row -> row + ",3," + (row < 9 ? "decoy" : "target")));
        assertThat(read.rows()).hasSize(21);
        assertThat(read.notes()).anyMatch(note -> note.contains("Took line 1 as data"));
    }

    @Test
    void narrowerTableAboveIsNotSkippedAsATitle() {
        assertThat(samples.refusal("x,y\n1,a\n2,b\n" + CLEAN)).contains("line 4: the row has 3 cells");
    }

    @Test
    void rowOfUnitsIsNamed() {
        assertThat(samples.refusal(CLEAN.replace("kind\n", "kind\ncm,cm,\n"))).contains("line 2", "row of units");
    }

    @Test
    void linesAreCountedThroughBlankRowsAndQuotedLineBreaks() {
        String table = CLEAN.replace("width", "\"wi\ndth\"").replace("1.5,-6", "\n\nx,-6");

        assertThat(samples.refusal(table.replace("\n", "\r\n"))).contains("line 6, column 1");
    }

    @Test
    void strayQuotesDoNotSwallowRows() {
        assertThat(samples.refusal(CLEAN.replace("-6,tea", "-6,\"tea").replace("-3,water", "-3,water\"")))
                .contains("line 3", "runs over several lines");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,234", "1.234"})
    void markThatMaySeparateThousandsIsNotGuessed(String number) {
        assertThat(samples.refusal(Samples.table("x;y", 20, row -> (row == 4 ? number : "" + row) + ";" + row % 2)))
                .contains("line 6, column 1", "ambiguous");
    }

    @Test
    void unknownLabelListsTheColumns() {
        assertThat(samples.refusal(samples.write(CLEAN), "kinds"))
                .contains("no column 'kinds'", "Set data.label to one of 'width', 'depth', 'kind'.");
    }

    @Test
    void labelsThatAreNoClassesAreRefused() {
        assertThat(samples.refusal(Samples.table("x,y", 20, row -> row + ",1" + (row < 9 ? "" : ".0"))))
                .contains("only one class");
        assertThat(samples.refusal(Samples.table("x,y", 500, row -> "1," + row % 50 + ".25")))
                .contains("continuous", "data.label");
        assertThat(samples.refusal(Samples.table("x,y", 100, row -> "1," + row % 40)))
                .contains("continuous");
        assertThat(samples.refusal(Samples.table("x,y", 20, row -> "1,name" + row)))
                .contains("identifier");
        assertThat(samples.refusal(Samples.table("x,y", 10_001, row -> "1," + row)))
                .contains("limit of 10000");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 9})
    void tooFewRowsAreRefused(int rows) {
        assertThat(samples.refusal(Samples.table("x,y", rows, row -> row + "," + row % 2)))
                .contains("too few rows");
    }

    @Test
    void heldOutValueThatWouldScaleToInfinityIsRefused() {
        // One row of the second class is held out, and lies far from the other on one of the two features.
        String table = Samples.table("p,q,y", 20, row -> row + "e-30," + row + "e-30,a") + "1e30,0,b\n0,1e30,b\n";

        assertThat(samples.refusal(table)).contains("too far from the others");
    }

    @Test
    void oversizedRowsAreRefused() {
        assertThat(samples.refusal("x,".repeat(DataLimits.FEATURE_COLUMNS + 1) + "y\n"))
                .contains("limit of 65536");
        assertThat(samples.refusal(CLEAN + "1,2,\"" + "a\n".repeat(RowReader.ROW_CHARACTERS)))
                .contains("line 32: the row is longer than the limit");
    }

    @Test
    void usersTextIsShortenedAndEscaped() {
        assertThat(samples.refusal(CLEAN.replace("-6", "a\u001b[2J" + "b".repeat(5000))))
                .contains("'a\\u001b[2Jbbb", "b...'")
                .hasSizeLessThan(500);
    }
}
