package dev.assay.cli.credits;

import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.message.Text;
import java.time.Instant;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;

/** The ledger's entries as a table for a spreadsheet. */
public final class StatementCsv {
    private static final Pattern FORMULA =
            Pattern.compile("(^|[,;\\t])([\\s\\p{Z}\"]*[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

    private StatementCsv() {}

    public static String header() {
        return CSVFormat.RFC4180.format("entry", "time", "kind", "from", "to", "credits", "memo");
    }

    public static String line(Entry entry) {
        return CSVFormat.RFC4180.format(
                entry.number(),
                Instant.ofEpochMilli(entry.epochMillis()),
                entry.kind().name().toLowerCase(Locale.ROOT),
                inert(entry.from()),
                inert(entry.to()),
                entry.credits(),
                inert(entry.memo()));
    }

    /** An apostrophe goes before whatever could start a formula, also where another locale's separator would cut the cell. */
    private static String inert(String text) {
        return FORMULA.matcher(Text.harmless(text)).replaceAll("$1'$2");
    }
}
