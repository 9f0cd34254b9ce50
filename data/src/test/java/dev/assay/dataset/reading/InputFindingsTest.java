package dev.assay.dataset.reading;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.dataset.Fault;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Schema;
import dev.assay.dataset.files.Place;
import dev.assay.dataset.reading.InputFindings.ColumnCounts;
import dev.assay.workflow.spec.ReadingOptions;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFindingsTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @Test
    void unknownMissingAndFarOutValuesAreCountedForEachColumn() {
        InputFindings findings = findings("sex,age\nMale,4\nM,4000\n,NA\nX,5\n");

        assertThat(findings.columns())
                .containsExactly(
                        new ColumnCounts("sex", 1, 2, 0, List.of("M", "X"), List.of("female", "male")),
                        new ColumnCounts("age", 1, 0, 1, List.of(), List.of()));
        assertThat(findings.allNotes()).hasSize(2);
        assertThatCode(() -> findings.requireKnownColumns(Place.of(samples.folder()), ""))
                .doesNotThrowAnyException();
    }

    @Test
    void columnOfOnlyUnknownCategoriesIsRefused() {
        InputFindings findings = findings("sex,age\nM,4\nF,5\n,6\n");

        assertThatThrownBy(() -> findings.requireKnownColumns(Place.of(samples.folder()), ""))
                .isInstanceOfSatisfying(
                        InvalidDataException.class,
                        refusal -> assertThat(refusal.fault()).isEqualTo(Fault.UNKNOWN_CATEGORIES))
                .hasMessageContainingAll("'sex'", "'M', 'F'", "'female', 'male'");
    }

    @Test
    void usualRowsGetNoNoteAndAnUnknownLabelGetsOne() {
        assertThat(findings("sex,age,y\nmale,4,0\n").allNotes()).isEmpty();
        assertThat(findings("sex,age,y\nmale,4,7\n").allNotes())
                .singleElement()
                .asString()
                .contains("label");
    }

    @Test
    void columnsOfAnArrayAreCountedToo() {
        Schema schema = samples.read(samples.write("rows.npy", SampleArrays.npy("<f4", at -> at % 2, 20, 3)), null)
                .schema();
        Path file = samples.write("new.npy", SampleArrays.npy("<f4", at -> at == 0 ? Double.NaN : 99, 1, 2));

        assertThat(DatasetReader.readInputs(file, schema, ReadingOptions.DETECTED, (row, caption) -> {})
                        .columns())
                .extracting(column -> List.of(column.missing(), column.farOut()))
                .containsExactly(List.of(1L, 0L), List.of(0L, 1L));
    }

    private InputFindings findings(String table) {
        Schema schema = samples.read(Samples.table(
                        "sex,age,y", 30, row -> (row % 3 == 0 ? "male," : "female,") + row % 9 + "," + row % 2))
                .schema();
        return DatasetReader.readInputs(samples.write(table), schema, ReadingOptions.DETECTED, (row, caption) -> {});
    }
}
