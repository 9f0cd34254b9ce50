package dev.assay.audit.text;

import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.sweep.SweepResult;
import dev.assay.workflow.sweep.SweepStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A sweep in words. */
public final class SweepText {
    private SweepText() {}

    public static List<String> summary(SweepResult result) {
        SweepStatus sweep = result.sweep();
        List<String> lines = new ArrayList<>(List.of(Text.harmless(sweep.id()) + ": " + sweep.state() + ", "
                + result.jobs().stream().filter(job -> job.state().ended()).count() + " of "
                + StatusText.count(sweep.members().size(), "job") + " ended"));
        if (sweep.error() != null) {
            lines.add("  " + StatusText.indented(sweep.error(), "  "));
        }
        table(result).lines().forEach(line -> lines.add("  " + line));
        funds(sweep).ifPresent(lines::add);
        if (sweep.best() != null) {
            lines.add("best: " + Text.harmless(sweep.best()));
        }
        return lines;
    }

    /** What the sweep is waiting for, if it is. */
    public static Optional<String> funds(SweepStatus sweep) {
        return Optional.ofNullable(sweep.missing())
                .map(missing -> "waiting for " + StatusText.count(missing, "more credit") + ": assay credits deposit "
                        + Shell.word(sweep.id()) + " " + missing);
    }

    /** A row for each job. */
    public static TextTable table(SweepResult result) {
        List<String> keys = result.variedKeys();
        Monitor monitor = result.sweep().monitor();
        TextTable table = new TextTable().text("job");
        keys.forEach(key -> table.text(Text.harmless(key)));
        table.text("state").number("rounds", Text.harmless(monitor.name())).text("");
        for (SweepStatus.Member member : result.sweep().members()) {
            JobStatus job = result.statusOf(member).orElse(null);
            List<Object> cells = new ArrayList<>(List.of(job == null ? "" : Text.harmless(job.id())));
            keys.forEach(key -> cells.add(Text.harmless(member.set().getOrDefault(key, ""))));
            cells.addAll(
                    job == null
                            ? List.of("not started", "", "", "")
                            : List.of(
                                    job.state(),
                                    job.round(),
                                    StatusText.figure(job.figure(monitor)),
                                    remark(result.sweep(), member, job)));
            table.row(cells.toArray());
        }
        return table;
    }

    private static String remark(SweepStatus sweep, SweepStatus.Member member, JobStatus job) {
        if (job.id().equals(sweep.best())) {
            return "best";
        }
        return member.stoppedAsWorse() ? "worse than most" : job.error() == null ? "" : Text.harmless(job.error());
    }
}
