package dev.assay.cli.command;

import static java.util.Objects.requireNonNull;

import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.TextTable;
import dev.assay.client.connection.Connection;
import dev.assay.client.job.JobHandle;
import dev.assay.client.job.RequestHandle;
import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of {@code assay jobs}.
 *
 * @param state always one of a job's, since programs that know no others read it
 * @param kind {@code job} or {@code request}
 * @param requestState missing for a job
 */
record JobRow(
        String id,
        JobState state,
        int round,
        @Nullable Double accuracy,
        @Nullable Double loss,
        String started,
        String kind,
        RequestStatus.@Nullable State requestState,
        String run) {
    private static final DateTimeFormatter LOCAL_TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** Jobs and requests together, oldest first. */
    static List<JobRow> all(Connection cluster) {
        return Stream.concat(
                        cluster.jobs().all().stream().map(entry -> of(new JobHandle(cluster, entry))),
                        cluster.requests().all().stream().map(entry -> of(new RequestHandle(cluster, entry))))
                .sorted(Comparator.comparing(row -> Instant.parse(row.started)))
                .toList();
    }

    static List<String> table(List<JobRow> rows) {
        TextTable table = new TextTable().text("ID", "STATE", "ROUND", "ACCURACY", "LOSS", "STARTED", "KIND");
        Map<String, JobRow> latest = new HashMap<>();
        rows.forEach(row -> latest.put(row.id, row));
        for (JobRow row : rows) {
            table.row(
                    Text.harmless(row.equals(latest.get(row.id)) ? row.id : new JobKey(row.id, row.run).address()),
                    row.requestState == null ? row.state.name() : row.requestState.name(),
                    row.requestState == null ? row.round : "-",
                    StatusText.percent(row.accuracy),
                    StatusText.loss(row.loss),
                    LOCAL_TIME.format(Instant.parse(row.started).atZone(ZoneId.systemDefault())),
                    row.kind);
        }
        return table.lines();
    }

    private static JobRow of(JobHandle job) {
        JobEntry.Ending ending = job.entry().ending();
        if (ending != null) {
            return ofJob(job.entry(), ending.state(), ending.round(), ending.accuracy(), ending.loss());
        }
        JobStatus status = job.status();
        return ofJob(job.entry(), status.state(), status.round(), status.accuracy(), status.loss());
    }

    private static JobRow of(RequestHandle request) {
        JobEntry.Ending ending = request.entry().ending();
        if (ending != null) {
            return ofRequest(request.entry(), requireNonNull(ending.requestState()), ending.accuracy());
        }
        RequestStatus status = request.status();
        return ofRequest(request.entry(), status.state(), status.accuracy());
    }

    private static JobRow ofJob(
            JobEntry entry, JobState state, int round, @Nullable Double accuracy, @Nullable Double loss) {
        return new JobRow(
                entry.job().id(),
                state,
                round,
                accuracy,
                loss,
                startOf(entry),
                "job",
                null,
                entry.job().run());
    }

    private static JobRow ofRequest(JobEntry entry, RequestStatus.State state, @Nullable Double accuracy) {
        return new JobRow(
                entry.job().id(),
                state.nearestOfAJob(),
                0,
                accuracy,
                null,
                startOf(entry),
                "request",
                state,
                entry.job().run());
    }

    private static String startOf(JobEntry entry) {
        return Instant.ofEpochMilli(entry.startedEpochMillis()).toString();
    }
}
