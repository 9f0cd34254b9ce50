package dev.assay.cli.command;

import dev.assay.activities.registry.HostDirectory;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.workflow.host.HeldDataset;
import dev.assay.workflow.host.HostFile;
import dev.assay.workflow.host.HostStanding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay data list}. */
@Command(
        name = "list",
        description = "List the datasets that stay on hosts, as the hosts announce them.",
        footer = "assay data list")
public final class DataListCommand implements Callable<Integer> {
    private static final int COLUMNS_SHOWN = 8;

    @Mixin
    private Output output = new Output();

    private record Row(
            String dataset,
            HostName host,
            boolean online,
            boolean banned,
            int rows,
            List<HeldDataset.Column> columns,
            int unlistedColumns,
            List<Integer> inputShape) {}

    @Override
    public Integer call() throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            HostDirectory hosts = access.hosts();
            List<Row> rows = hosts.names().stream()
                    .flatMap(name -> rows(hosts, name))
                    .sorted(Comparator.comparing(Row::dataset))
                    .toList();
            output.show(rows, () -> show(rows));
        }
        return 0;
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

    private static void show(List<Row> rows) {
        if (rows.isEmpty()) {
            Console.say("No host holds a dataset. Start one with 'assay host --dataset NAME=PATH'.");
            return;
        }
        Console.table(Stream.concat(
                        Stream.of(List.of("DATASET", "HOST", "STATE", "ROWS", "COLUMNS")),
                        rows.stream().map(DataListCommand::cells))
                .toList());
    }

    private static List<String> cells(Row row) {
        String state = row.online ? "online" : "offline";
        return List.of(
                row.dataset,
                row.host.value(),
                row.banned ? state + ", banned" : state,
                Integer.toString(row.rows),
                columns(row));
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
