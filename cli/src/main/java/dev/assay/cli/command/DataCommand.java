package dev.assay.cli.command;

import com.google.common.collect.Iterables;
import dev.assay.activities.registry.HostDirectory;
import dev.assay.audit.text.TextTable;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.option.Output;
import dev.assay.cli.option.ReadingFlags;
import dev.assay.client.console.ClientException;
import dev.assay.client.console.Console;
import dev.assay.client.console.ProgressBar;
import dev.assay.client.home.Home;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Summary;
import dev.assay.dataset.rows.ColumnSummary;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code assay data}. */
@Command(name = "data", description = "Look at datasets.", footer = "assay data inspect penguins.csv --label species")
public final class DataCommand {
    private static final int COLUMNS_SHOWN = 8;

    /** A longer list is cut, and is whole in the JSON. */
    private static final int LISTED = 100;

    private record Row(
            String dataset,
            HostName host,
            boolean online,
            boolean banned,
            int rows,
            List<HeldDataset.Column> columns,
            int unlistedColumns,
            List<Integer> inputShape) {}

    @Command(
            description = "Show how a dataset is read. Each option is the job's data key of the same name.",
            abbreviateSynopsis = true,
            footer = {"assay data inspect penguins.csv --label species", "assay data inspect photos --image-size 32"})
    void inspect(
            @Parameters(paramLabel = "PATH", description = "A file or a folder.") Path path,
            @Mixin ReadingFlags.All options,
            @Mixin Output output)
            throws IOException {
        Summary summary;
        try (ProgressBar bar = new ProgressBar()) {
            summary = DatasetReader.inspect(
                    path, options.spec(), Home.fromEnvironment().folder("scratch"), bar);
        } catch (InvalidDataException | InvalidJobException e) {
            throw ClientException.badInput(ReadingFlags.withFlags(String.valueOf(e.getMessage())));
        }
        summary.notes().forEach(note -> Console.say("note: " + ReadingFlags.withFlags(note)));
        output.show(summary, () -> lines(summary));
    }

    @Command(
            description = "List the datasets that stay on hosts, as the hosts announce them.",
            footer = "assay data list")
    void list(@Mixin Output output) throws IOException {
        try (CommandConnection cluster = CommandConnection.existing()) {
            HostDirectory hosts = cluster.hosts();
            List<Row> rows = hosts.names().stream()
                    .flatMap(name -> rows(hosts, name))
                    .sorted(Comparator.comparing(Row::dataset))
                    .toList();
            output.show(rows, () -> lines(rows));
        }
    }

    private static List<String> lines(Summary summary) {
        String split = " (" + summary.trainingRows() + " for training, " + summary.testRows() + " held out)";
        String classes =
                summary.classes().isEmpty() ? "" : ", " + summary.classes().size() + " classes";
        List<String> lines = new ArrayList<>(new TextTable()
                .text("", "")
                .row("Rows", summary.rows() + split)
                .row(
                        "Features",
                        summary.features()
                                + (summary.records()
                                        ? " fields"
                                        : ", which a model gets in the shape " + summary.inputShape()))
                .row("Task", summary.task() + classes)
                .row("SHA-256", summary.sha256().hex())
                .lines());
        TextTable columns = new TextTable().text("COLUMN", "TYPE", "ROLE", "MISSING");
        for (ColumnSummary column : Iterables.limit(summary.columns(), LISTED)) {
            Object missing = column.type().equals("unread") ? "" : column.missing();
            columns.row(name(column.name()), column.type(), column.role(), missing);
        }
        append(lines, columns, summary.columns().size());
        double labels = (double)
                summary.balance().values().stream().mapToLong(Long::longValue).sum();
        TextTable balance = new TextTable().text("CLASS", "COUNT", "SHARE");
        for (var entry : Iterables.limit(summary.balance().entrySet(), LISTED)) {
            String share = String.format(Locale.ROOT, "%.1f%%", 100 * entry.getValue() / labels);
            balance.row(name(entry.getKey()), entry.getValue(), share);
        }
        append(lines, balance, summary.balance().size());
        return lines;
    }

    private static void append(List<String> lines, TextTable first, int all) {
        if (all > 0) {
            lines.add("");
            lines.addAll(first.lines());
        }
        if (all > LISTED) {
            lines.add("... and " + (all - LISTED) + " more, which --json lists.");
        }
    }

    private static String name(String text) {
        return text.isBlank() ? "'" + Text.harmless(text) + "'" : Text.harmless(text);
    }

    private static Stream<Row> rows(HostDirectory hosts, HostName name) {
        HostFile file = hosts.file(name);
        HostStanding standing = file.standing();
        if (standing == null || standing.revoked() || file.datasets().isEmpty()) {
            return Stream.empty();
        }
        boolean online = hosts.contact(name).online();
        return file.datasets().stream()
                .map(held -> new Row(
                        held.name(),
                        name,
                        online,
                        standing.ban() != null,
                        held.rows(),
                        held.columns().stream()
                                .map(column -> new HeldDataset.Column(
                                        Text.harmless(column.name()), Text.harmless(column.type())))
                                .toList(),
                        held.unlistedColumns(),
                        held.inputShape()));
    }

    private static List<String> lines(List<Row> rows) {
        if (rows.isEmpty()) {
            Console.say("No host holds a dataset. Start one with 'assay host --dataset NAME=PATH'.");
            return List.of();
        }
        TextTable table = new TextTable().text("DATASET", "HOST", "STATE", "ROWS", "COLUMNS");
        for (Row row : rows) {
            String state = (row.online ? "online" : "offline") + (row.banned ? ", banned" : "");
            table.row(row.dataset, row.host, state, row.rows, columns(row));
        }
        return table.lines();
    }

    private static String columns(Row row) {
        if (!row.inputShape.isEmpty()) {
            return Text.harmless("shape " + row.inputShape);
        }
        long more = (long) row.unlistedColumns + Math.max(0, row.columns.size() - COLUMNS_SHOWN);
        return row.columns.stream()
                        .limit(COLUMNS_SHOWN)
                        .map(column -> column.name() + " (" + column.type() + ")")
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }
}
