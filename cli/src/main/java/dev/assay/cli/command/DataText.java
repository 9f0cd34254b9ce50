package dev.assay.cli.command;

import dev.assay.client.console.Console;
import dev.assay.dataset.reading.Summary;
import dev.assay.workflow.message.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Prints what was understood of a dataset, for people. */
final class DataText {
    /** A longer list is cut, and is whole in the JSON. */
    private static final int LISTED = 100;

    private DataText() {}

    static void print(Summary summary) {
        Console.table(List.of(
                List.of(
                        "Rows",
                        summary.rows() + " (" + summary.trainingRows() + " for training, " + summary.testRows()
                                + " held out)"),
                List.of("Features", summary.features() + ", which a model gets in the shape " + summary.inputShape()),
                List.of(
                        "Task",
                        summary.task()
                                + (summary.classes().isEmpty()
                                        ? ""
                                        : ", " + summary.classes().size() + " classes")),
                List.of("SHA-256", summary.sha256().hex())));
        list(
                List.of("COLUMN", "TYPE", "ROLE", "MISSING"),
                summary.columns().stream().map(DataText::cells).toList());
        double labels = (double)
                summary.balance().values().stream().mapToLong(Long::longValue).sum();
        list(
                List.of("CLASS", "COUNT", "SHARE"),
                summary.balance().entrySet().stream()
                        .map(entry -> List.of(
                                name(entry.getKey()),
                                entry.getValue().toString(),
                                String.format(Locale.ROOT, "%.1f%%", 100 * entry.getValue() / labels)))
                        .toList());
    }

    private static List<String> cells(Summary.Column column) {
        return List.of(
                name(column.name()),
                column.type(),
                column.role(),
                column.type().equals("unread") ? "" : Long.toString(column.missing()));
    }

    private static String name(String text) {
        return text.isBlank() ? "'" + Text.harmless(text) + "'" : Text.harmless(text);
    }

    private static void list(List<String> heading, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        Console.print("");
        Console.table(
                Stream.concat(Stream.of(heading), rows.stream().limit(LISTED)).toList());
        if (rows.size() > LISTED) {
            Console.print("... and " + (rows.size() - LISTED) + " more, which --json lists.");
        }
    }
}
