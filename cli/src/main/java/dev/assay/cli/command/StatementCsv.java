package dev.assay.cli.command;

import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.message.Text;
import java.time.Instant;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;

/** The ledger's entries as a table for a spreadsheet. */
public final class StatementCsv {

    private StatementCsv() {}

    public static String header() {
        return CSVFormat.RFC4180.format("entry", "time", "kind", "from", "to", "credits", "memo");
    }

    public static String line(Entry entry) {
        return CSVFormat.RFC4180.format(
                entry.number(),
                Instant.ofEpochMilli(entry.epochMillis()),
                entry.kind().name().toLowerCase(Locale.ROOT),
                Text.inert(entry.from()),
                Text.inert(entry.to()),
                entry.credits(),
                Text.inert(entry.memo()));
    }
}
