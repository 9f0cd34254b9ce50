package dev.assay.audit.report;

import com.google.common.collect.Maps;
import dev.assay.audit.text.SweepText;
import dev.assay.audit.text.TextTable;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.sweep.SweepResult;
import dev.assay.workflow.sweep.SweepStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sweep as one page, on which its jobs' curves lie over each other. */
public final class SweepReport {
    private SweepReport() {}

    public static Report of(SweepResult result) {
        SweepStatus sweep = result.sweep();
        Map<String, @Nullable Object> page = new HashMap<>();
        page.put("id", Text.harmless(sweep.id()));
        page.put("state", sweep.state());
        page.put("written", Instant.now().truncatedTo(ChronoUnit.SECONDS));
        page.put("error", sweep.error() == null ? null : Text.passage(sweep.error()));
        page.put(
                "jobs",
                new TableView(
                        "Jobs",
                        SweepText.table(result),
                        "The figure is that of each job's model on the held-out rows."));
        page.put(
                "learning",
                Stream.of(
                                chart(
                                        result,
                                        Text.harmless(sweep.monitor().name()) + " on held-out rows",
                                        "",
                                        RoundStatus::monitored),
                                chart(result, "Loss on held-out rows", "", RoundStatus::loss),
                                chart(result, "Loss on training rows", "", RoundStatus::trainingLoss),
                                chart(result, "Accuracy on held-out rows", "%", LineChart::percent))
                        .flatMap(Optional::stream)
                        .toList());
        page.put("settings", StatusTables.settings("Settings that all jobs share", shared(result.jobs())));
        return new Report(Report.render("sweep.mustache", page), csv(result.jobs()));
    }

    private static Optional<LineChart> chart(
            SweepResult result, String title, String unit, Function<RoundStatus, @Nullable Double> figure) {
        List<String> keys = result.variedKeys();
        List<LineChart.Series> series = new ArrayList<>();
        for (SweepStatus.Member member : result.sweep().members()) {
            String values = keys.stream().map(member.set()::get).collect(Collectors.joining(", "));
            result.statusOf(member)
                    .ifPresent(job -> series.add(new LineChart.Series(
                            Text.harmless((series.size() + 1) + ": " + values), job.rounds(), figure)));
        }
        return LineChart.of(title, unit, /* fromZero= */ false, series);
    }

    private static Map<String, String> shared(List<JobStatus> jobs) {
        return jobs.stream()
                .filter(job -> job.settings() != null)
                .map(job -> JobSettings.flat(job.settings()))
                .reduce((some, other) -> Maps.difference(some, other).entriesInCommon())
                .orElse(Map.of());
    }

    private static String csv(List<JobStatus> jobs) {
        TextTable table = new TextTable().text("job").number("round", "accuracy", "loss", "trainingLoss", "monitored");
        jobs.forEach(job -> job.rounds()
                .forEach(round -> table.row(
                        Text.inert(job.id()),
                        round.round(),
                        round.accuracy(),
                        round.loss(),
                        round.trainingLoss(),
                        round.monitored())));
        return String.join("\n", table.csv()) + "\n";
    }
}
