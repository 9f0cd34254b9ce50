package dev.assay.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.ledger.Accounts;
import dev.assay.workflow.ledger.Entry;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementCsvTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "=1+1",
                "+1",
                "-1",
                "@SUM(A1)",
                " =1",
                "\t=1",
                "\r=1",
                "a\n=1",
                "a;=1",
                "a,=1",
                "\",=1",
                "a;\"=1",
                "＝1"
            })
    void noMemoBecomesAFormulaWhicheverSeparatorASpreadsheetTakes(String memo) {
        String line = CreditsCommand.csv(List.of(entry(memo))).get(1);

        assertThat(line.split("[,;\t\r\n]", -1)).noneMatch(cell -> cell.matches("[\\s\"]*[=+\\-@＝].*"));
    }

    @Test
    void plainMemoComesBackAsItWas() throws IOException {
        String table = String.join("\n", CreditsCommand.csv(List.of(entry("digits-1, \"new\" é"))));

        assertThat(CSVFormat.RFC4180.parse(new StringReader(table)).getRecords().get(1))
                .containsExactly("1", "1970-01-01T00:00:00Z", "issue", "issued", "owner", "5", "digits-1, \"new\" é");
    }

    private static Entry entry(String memo) {
        return new Entry(1, 0, Entry.Kind.ISSUE, Accounts.ISSUED, Accounts.OWNER, 5, memo);
    }
}
