package dev.assay.cli.command;

import dev.assay.audit.text.StatusText;
import dev.assay.cli.cluster.CommandConnection;
import dev.assay.cli.terminal.Output;
import dev.assay.client.console.Console;
import dev.assay.client.job.JobHandle;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code assay jobs}. */
@Command(name = "jobs", description = "List all jobs, oldest first.", footer = "assay jobs --json")
public final class JobsCommand implements Callable<Integer> {
    @Mixin
    private Output output = new Output();

    private record Row(
            String id,
            JobState state,
            int round,
            @Nullable Double accuracy,
            @Nullable Double loss,
            String started) {}

    @Override
    public Integer call() throws IOException {
        try (CommandConnection access = CommandConnection.existing()) {
            List<Row> rows = access.jobs().all().stream()
                    .map(entry -> row(access, entry))
                    .toList();
            output.show(
                    rows,
                    () -> Console.table(Stream.concat(
                                    Stream.of(List.of("ID", "STATE", "ROUND", "ACCURACY", "LOSS", "STARTED")),
                                    rows.stream().map(JobsCommand::cells))
                            .toList()));
        }
        return 0;
    }

    private static Row row(CommandConnection access, JobEntry entry) {
        String started = Instant.ofEpochMilli(entry.startedEpochMillis()).toString();
        JobEntry.Ending ending = entry.ending();
        if (ending != null) {
            return new Row(entry.job().id(), ending.state(), ending.round(), ending.accuracy(), ending.loss(), started);
        }
        JobStatus status = new JobHandle(access, entry).status();
        return new Row(status.id(), status.state(), status.round(), status.accuracy(), status.loss(), started);
    }

    private static List<String> cells(Row row) {
        return List.of(
                Text.harmless(row.id),
                row.state.name(),
                Integer.toString(row.round),
                row.accuracy == null ? "" : StatusText.percent(row.accuracy),
                row.loss == null ? "" : StatusText.loss(row.loss),
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
                        .withZone(ZoneId.systemDefault())
                        .format(Instant.parse(row.started)));
    }
}
