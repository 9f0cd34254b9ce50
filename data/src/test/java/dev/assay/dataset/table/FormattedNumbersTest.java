package dev.assay.dataset.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.dataset.reading.Samples;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormattedNumbersTest {
    private Samples samples;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        samples = new Samples(folder);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "$%d,345.50|%d345.5",
                "-$%d.50|-%d.5",
                "($%d.50)|-%d.5",
                "$(%d.50)|-%d.5",
                "%d.345,50 €|%d345.5",
                "%d.53%%|%d.53",
                "%d,5 %%|%d.5",
                "%d,345,678|%d345678",
                "%d 345|%d345",
                "%d’345.5|%d345.5",
                "£%d|%d"
            })
    void signsAndSeparatorsAreLeftOutWithANote(String shown, String plain) {
        Samples.Read read = samples.read(column(shown));

        assertThat(read.sha256()).isEqualTo(samples.read(column(plain)).sha256());
        assertThat(read.notes()).anyMatch(note -> note.contains("thousands") && note.contains("'x'"));
    }

    @Test
    void anyNumberInTheFileMayProveTheDecimalMark() {
        String table = Samples.table(
                "miles,rate,y", 150, row -> "\"" + (row + 2) + ",071\"," + (row < 149 ? "7" : "7.5") + "," + row % 2);

        assertThat(samples.read(table).sha256())
                .isEqualTo(samples.read(table.replace(",071", "071")).sha256());
        assertThat(samples.refusal(table.replace("7.5", "7"))).contains("line 2", "ambiguous", "data.decimal");
    }

    @Test
    void categoryProvesNoDecimalMark() {
        Path file =
                samples.write(Samples.table("x,answers,y", 20, row -> row + ".125,\"1," + row % 3 + "\"," + row % 2));

        assertThat(samples.readWith(file, "'types': {'answers': 'category'}")
                        .schema()
                        .encoding()
                        .at("/columns/0/mean")
                        .asDouble())
                .isLessThan(20);
    }

    @Test
    void columnInTwoUnitsIsRefused() {
        assertThat(samples.refusal(column("$%d").replace("$7", "€7"))).contains("line 7", "unit");
        assertThat(samples.refusal(column("%d%%").replace("\"7%", "\"0.07"))).contains("line 7", "unit");
    }

    @Test
    void labelIsAnAmountForRegressionAndOtherwiseAName() {
        String table = Samples.table("x,y", 20, row -> row + ".5,\"$" + (1 + row % 2) + ",200\"");
        Sha256 amounts =
                samples.readWith(samples.write(table), "'task': 'regression'").sha256();

        assertThat(samples.readWith(
                                samples.write(table.replace("$", "").replace(",200", "200")), "'task': 'regression'")
                        .sha256())
                .isEqualTo(amounts);
        assertThat(samples.read(table).schema().classes()).containsExactly("$1,200", "$2,200");
    }

    private static String column(String format) {
        return Samples.table("x,y", 20, row -> "\"" + String.format(Locale.ROOT, format, row + 2) + "\"," + row % 2);
    }
}
