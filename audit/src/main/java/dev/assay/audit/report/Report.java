package dev.assay.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.assay.audit.RunHistory;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.status.JobStatus;
import io.temporal.api.history.v1.History;
import java.io.StringWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job as one page. It has no script and refers to nothing outside itself, and the template escapes every value. */
public record Report(String html, String roundsCsv) {
    /**
     * Describes a job that is running or has ended.
     *
     * @param classNames empty where the classes are to go by their index
     */
    public static Report of(JobStatus status, List<History> histories, List<String> classNames) {
        List<RunHistory> runs = RunHistory.all(histories);
        String csv = StatusTables.roundsCsv(status.rounds());
        Map<String, @Nullable Object> page = new HashMap<>();
        page.put("id", Text.harmless(status.id()));
        page.put("state", status.state());
        page.put("running", !status.state().ended());
        page.put("written", Instant.now().truncatedTo(ChronoUnit.SECONDS));
        page.put("error", status.error() == null ? null : Text.passage(status.error()));
        page.put("headlines", Overview.headlines(status));
        page.put("facts", Overview.facts(status));
        page.put("learning", LineChart.learning(status));
        Timeline timeline =
                Timeline.of(runs, status.convictions(), status.state().ended(), System.currentTimeMillis());
        page.put("timeline", TimelineChart.of(timeline).orElse(null));
        page.put("verdicts", new Verdicts(runs).of(status.convictions()));
        page.put("verification", StatusTables.verification(status));
        page.put("metrics", status.metrics() == null ? null : MetricsView.of(status.metrics(), classNames));
        page.put("costs", LineChart.costs(status));
        page.put("accounts", StatusTables.accounts(status));
        page.put("rounds", status.rounds().isEmpty() ? null : StatusTables.rounds(status.rounds()));
        page.put("csv", Base64.getEncoder().encodeToString(csv.getBytes(UTF_8)));
        page.put("settings", StatusTables.settings("Settings", JobSettings.flat(status.settings())));
        page.put("notes", status.notes().isEmpty() ? null : StatusTables.notes(status.notes()));
        return new Report(render("page.mustache", page), csv);
    }

    static String render(String template, Map<String, @Nullable Object> page) {
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory("report").compile(template).execute(html, page);
        return html.toString();
    }
}
