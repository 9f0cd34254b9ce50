package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.DataLimits;
import dev.assay.dataset.reading.Samples;
import dev.assay.dataset.reading.Summary;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.executor.Tensor;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with more in them than numbers. */
class ColumnsTest {

    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void penguinsAreUnderstoodAsShipped() {
        Summary summary = samples.inspect(Samples.PENGUINS, "'label': 'SPECIES'");

        assertThat(List.of(summary.rows(), summary.features())).containsExactly(344, 7);
        assertThat(summary.balance()).isEqualTo(Map.of("Adelie", 152L, "Chinstrap", 68L, "Gentoo", 124L));
        assertThat(summary.columns())
                .contains(
                        new ColumnSummary("species", "category", "label", 0),
                        new ColumnSummary("body_mass_g", "number", "feature", 2),
                        new ColumnSummary("sex", "category", "feature", 11));
    }

    @Test
    void regressionLabelsAreStandardisedOnTrainingRowsAndLeadBack() {
        Samples.Read read = samples.readWith(
                samples.write(Samples.table("x,price", 50, row -> row + "," + (1000 + 7 * row))),
                "'task': 'regression'");
        Schema schema = read.schema();
        Tensor labels = Samples.batch(read).labels();
        float[] values = labels.toFloats();

        assertThat(schema.modelSpec(Map.of(), null).classes()).isZero();
        assertThat(labels.shape()).containsExactly(50);
        assertThat(IntStream.range(0, 40).mapToDouble(row -> values[row]).sum()).isCloseTo(0, within(1e-4));
        assertThat(IntStream.range(0, 40)
                        .mapToDouble(row -> values[row] * values[row])
                        .sum())
                .isCloseTo(40, within(1e-4));
        assertThat(IntStream.range(0, 50)
                        .mapToObj(row -> Math.round(values[row] * schema.targetScale() + schema.targetMean())))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 50).mapToObj(row -> 1000L + 7L * row).toList());
    }

    @Test
    void taskIsAssumedOnlyWhereTheLabelIsPlainlyContinuous() {
        Summary bills = samples.inspect(Samples.PENGUINS, "'label': 'bill_length_mm'");

        assertThat(bills.task()).isEqualTo("regression");
        assertThat(bills.rows()).isEqualTo(342);
        assertThat(String.join(" ", bills.notes())).contains("data.task", "Left out 2 of 344 rows", "line 5");
        assertThat(samples.refusalWith(Samples.PENGUINS, "'label': 'body_mass_g'"))
                .contains("Set data.task to regression");
        assertThat(samples.inspect(Samples.PENGUINS, "'label': 'body_mass_g', 'task': 'classification'")
                        .classes())
                .hasSize(94);
        assertThat(samples.refusalWith(Samples.PENGUINS, "'label': 'sex', 'task': 'regression'"))
                .contains("line 2", "'male' is not a plain number");
    }

    @Test
    void regressionTakesMoreValuesThanThereMayBeClasses() {
        Path file = samples.write(Samples.table("x,target", DataLimits.CLASSES + 5, row -> "1," + row + ".5"));

        assertThat(samples.inspect(file, "").task()).isEqualTo("regression");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NA", "NaN", "n/a", "?", "null"})
    void missingNumberBecomesTheMeanAndIsMarked(String spelling) {
        Samples.Read read = samples.read(
                Samples.table("x,y", 30, row -> (row % 3 == 0 ? spelling : row + ".5") + "," + "ab".charAt(row % 2)));

        assertThat(read.schema().inputShape()).containsExactly(2);
        assertThat(read.rows().map(Samples::unpack).filter(row -> row.getFloat(Float.BYTES) == 1))
                .hasSize(10)
                .allMatch(row -> row.getFloat(0) == 0);
    }

    @Test
    void ownSpellingsOfMissingReplaceTheUsualOnes() {
        Path file = samples.write(Samples.table(
                "x,region",
                20,
                row -> (row < 3 ? "-999.0" : row + ".5") + (row % 3 == 0 ? ",NA" : row % 3 == 1 ? ",EU" : ",AS")));
        Summary summary = samples.inspect(file, "'missing': [-999]");

        assertThat(summary.classes()).containsExactly("AS", "EU", "NA");
        assertThat(summary.columns().get(0).missing()).isEqualTo(3);
        assertThat(samples.inspect(file, "").rows()).isEqualTo(13);
    }

    @Test
    void categoryOfHeldOutRowsAloneGetsNoInput() {
        // One of the two rows of class b is held out.
        Samples.Read read = samples.read(Samples.table("colour,y", 20, row -> (row % 2 == 0 ? "red" : "Red") + ",a")
                + "blue,b\ngreen,b\n");

        assertThat(read.schema().encoding().at("/columns/0/categories")).hasSize(2);
        assertThat(read.test()).containsOnlyOnce("000000000000000001000000");
        assertThat(read.notes()).anyMatch(note -> note.contains("same category: 'red'"));
    }

    @Test
    void hashCoversTheNamesOfCategories() {
        String table = Samples.table("colour,y", 20, row -> (row % 3 == 0 ? "red," : "blue,") + row % 2);

        assertThat(samples.read(table).sha256())
                .isNotEqualTo(samples.read(table.replace("red", "rose")).sha256());
    }

    @Test
    void identifiersAndFreeTextAreDroppedWithANoteUnlessTheirTypeIsGiven() {
        Sha256 clean = samples.read(Samples.table("x,y", 30, row -> row + ".5," + row % 2))
                .sha256();
        Path file = samples.write(Samples.table(
                ",n,CustomerId,code,review,void,x,y",
                30,
                row -> row + "," + (row + 1) + "," + row * 37 % 101 + ",K" + row + ",It was like " + row + " others,,"
                        + row + ".5," + row % 2));
        Summary summary = samples.inspect(file, "");

        assertThat(summary.sha256()).isEqualTo(clean);
        assertThat(summary.columns())
                .map(ColumnSummary::type)
                .containsExactly(
                        "identifier", "identifier", "identifier", "identifier", "text", "empty", "number", "category");
        assertThat(summary.notes())
                .filteredOn(note -> note.startsWith("Dropped"))
                .hasSize(6);
        assertThat(samples.inspect(file, "'types': {'code': 'category', 'n': 'number'}")
                        .features())
                .isEqualTo(3);
        assertThat(samples.refusalWith(file, "'columns': ['code']")).contains("looks like an identifier", "data.types");
    }

    @Test
    void columnsAreChosenOrDroppedByNameOrNumber() {
        Summary chosen = samples.inspect(Samples.PENGUINS, "'label': 1, 'columns': ['year', 'Island']");

        assertThat(chosen.features()).isEqualTo(2);
        assertThat(samples.inspect(Samples.PENGUINS, "'label': 'species', 'drop': [3, 4, 5, 6, 'sex']")
                        .sha256())
                .isEqualTo(chosen.sha256());
        assertThat(samples.refusalWith(Samples.PENGUINS, "'drop': ['isle']")).contains("no column 'isle'", "data.drop");
        assertThat(samples.refusalWith(Samples.PENGUINS, "'label': 'sex', 'drop': ['sex']"))
                .contains("this is the label");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$%d.5.0", "%d%%%%", "%d.5 cm", "%d months", "%d°C", "<0.%d", "%d km/h"})
    void dressedNumbersAreNotTakenForCategories(String format) {
        assertThat(samples.refusal(Samples.table(
                        "z,x,y", 30, row -> "7," + String.format(Locale.ROOT, format, row + 1) + "," + row % 2)))
                .contains("line 2, column 2 ('x')", "data.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"None", "-", ".", "missing"})
    void numbersAreNotTakenForCategoriesHoweverManyPlaceholdersTheyHave(String placeholder) {
        Path file = column("x", row -> row % 10 == 0 ? row + ".5" : placeholder);

        assertThat(samples.refusalWith(file, "")).contains("line 3, column 1 ('x')", "data.missing");
        assertThat(samples.inspect(file, "'missing': ['" + placeholder + "']").columns())
                .contains(new ColumnSummary("x", "number", "feature", 54));
    }

    @ParameterizedTest
    @ValueSource(strings = {"%d months", "%d°C", "<0.%d", "%d0-%<d9"})
    void fewQuantitiesAreCategoriesWithANoteUnlessTheirTypeIsGiven(String format) {
        Path file = column("x", row -> String.format(Locale.ROOT, format, 1 + row % 3));

        assertThat(samples.inspect(file, "").notes())
                .anyMatch(note -> note.contains("column 'x'") && note.contains("as categories"));
        assertThat(samples.inspect(file, "'types': {'x': 'category'}").notes()).noneMatch(note -> note.contains("'x'"));
    }

    @Test
    void numbersAmongOtherWordsGetANote() {
        assertThat(samples.inspect(column("x", row -> row % 10 == 0 ? row + ".5" : "not taken"), "")
                        .notes())
                .anyMatch(note -> note.contains("column 'x'") && note.contains("data.missing"));
        assertThat(samples.inspect(column("x", row -> row + " sq ft"), "").notes())
                .anyMatch(note -> note.contains("column 'x'") && note.contains("plain numbers"));
    }

    @Test
    void indexThatPandasWritesIsDroppedAfterAFilterAShuffleOrAResampling() {
        List<IntFunction<String>> indices =
                List.of(row -> "" + row * 4 / 3, row -> "" + row * 37 % 60, row -> "" + row % 20);

        assertThat(indices).allSatisfy(index -> {
            Summary summary = samples.inspect(column("", index), "");
            assertThat(summary.features()).isEqualTo(1);
            assertThat(summary.notes()).anyMatch(note -> note.startsWith("Dropped the column 1"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"customerid", "USERID", "id_number", "Sample code number"})
    void differentWholeNumbersUnderTheNameOfAnIdentifierAreDropped(String name) {
        Summary summary = samples.inspect(column(name, row -> "" + (1000 + row * 37 % 101)), "");

        assertThat(summary.columns()).contains(new ColumnSummary(name, "identifier", "dropped", 0));
        assertThat(summary.notes()).anyMatch(note -> note.startsWith("Dropped the column '" + name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"amount_paid", "beeid", "Atomic number"})
    void nameThatMayOrMayNotBeAnIdentifiersIsKeptWithANote(String name) {
        Summary summary = samples.inspect(column(name, row -> "" + (1000 + row * 37 % 101)), "");

        assertThat(summary.features()).isEqualTo(2);
        assertThat(summary.notes()).anyMatch(note -> note.contains(name) && note.contains("data.drop"));
        assertThat(samples.inspect(column(name, row -> "" + row % 4), "").notes())
                .noneMatch(note -> note.contains(name));
    }

    @Test
    void decimalMarkSettlesThousands() {
        Sha256 clean = samples.read(Samples.table("x,y", 20, row -> (row + 1) + "234," + row % 2))
                .sha256();
        Path file = samples.write(Samples.table("x;y", 20, row -> (row + 1) + ".234;" + row % 2));

        assertThat(samples.refusalWith(file, "")).contains("ambiguous", "data.decimal");
        assertThat(samples.readWith(file, "'decimal': 'comma'").sha256()).isEqualTo(clean);
        assertThat(samples.readWith(file, "'decimal': 'point'").sha256()).isNotEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "dd/MM/uuuu",
                "M/d/uuuu",
                "d.M.uuuu",
                "uuuu/MM/dd",
                "d MMM uuuu",
                "MMMM d, uuuu",
                "dd-MMM-uu",
                "uuuu-MM-dd'T01:00:00+01:00'",
                "M/d/uuuu '12:00 AM'"
            })
    void datesAreTheSameHoweverTheyAreWritten(String pattern) {
        assertThat(samples.read(dates(pattern, 30), null).sha256())
                .isEqualTo(samples.read(dates("uuuu-MM-dd", 30), null).sha256());
    }

    @Test
    void orderOfDayAndMonthIsNeverGuessed() {
        Sha256 clean = samples.read(dates("uuuu-MM-dd", 12), null).sha256();
        Path file = dates("dd/MM/uuuu", 12);

        assertThat(samples.refusal(file, null)).contains("line 2", "'01/03/2024' is ambiguous", "data.dateOrder");
        assertThat(samples.readWith(file, "'dateOrder': 'dmy'").sha256()).isEqualTo(clean);
        assertThat(samples.refusalWith(dates("dd/MM/uuuu", 30), "'dateOrder': 'mdy'"))
                .contains("line 14", "not a date");
    }

    @Test
    void tableWithoutAHeaderKeepsItsFirstRow() {
        Sha256 clean = samples.read(Samples.table()).sha256();
        String rows = Samples.table().replace("width,depth,kind\n", "");

        assertThat(samples.read(rows).sha256()).isEqualTo(clean);
        assertThat(samples.read("A title\n" + rows).sha256()).isEqualTo(clean);
        assertThat(samples.readWith(samples.write(rows), "'header': false, 'label': 3")
                        .sha256())
                .isEqualTo(clean);
        assertThat(samples.refusalWith(samples.write(rows), "'label': 'kind'")).contains("no header", "from 1 to 3");
        assertThat(samples.readWith(samples.write("0,1,2\n" + rows), "'header': true")
                        .sha256())
                .isEqualTo(clean);
        assertThat(samples.read(Samples.table("red,yes", 20, row -> row % 2 == 0 ? "red,yes!" : "blue,yes"))
                        .rows())
                .hasSize(21);
    }

    @Test
    void separatorAndCharacterSetCanBeNamed() {
        String table = Samples.table("x:y", 20, row -> row + (row % 2 == 0 ? ":кот" : ":дом"));
        Path file = samples.write("table", table.getBytes(Charset.forName("windows-1251")));

        assertThat(samples.inspect(file, "'separator': ':', 'charset': 'windows-1251'")
                        .classes())
                .containsExactly("дом", "кот");
        assertThat(samples.refusalWith(file, "'charset': 'klingon'")).contains("no character set 'klingon'");
    }

    /** Sixty rows of this column, a plain feature and a label. */
    private Path column(String name, IntFunction<String> cell) {
        return samples.write(Samples.table(name + ",z,y", 60, row -> cell.apply(row) + "," + row + ".5," + row % 2));
    }

    private Path dates(String pattern, int rows) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
        return samples.write(Samples.table(
                "day;y", rows, row -> format.format(LocalDate.of(2024, 3, 1 + row)) + ";" + row % 2));
    }
}
