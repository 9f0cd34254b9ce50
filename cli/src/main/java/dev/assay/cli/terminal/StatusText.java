package dev.assay.cli.terminal;

import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Odds;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A job's status in words. */
public final class StatusText {
    private StatusText() {}

    public static List<String> summary(JobStatus status) {
        List<String> lines = new ArrayList<>();
        lines.add(Text.harmless(status.id()) + ": " + status.state() + ", " + status.round() + " of "
                + status.plannedRounds() + " rounds");
        if (status.error() != null) {
            lines.add("  error         " + Text.harmless(status.error()));
        }
        if (status.accuracy() != null && status.loss() != null) {
            lines.add(String.format(
                    Locale.ROOT,
                    "  accuracy      %s on held-out rows, loss %.4f",
                    percent(status.accuracy()),
                    status.loss()));
            lines.add("  weights       " + status.weightsSha256());
        }
        if (status.verification() != null) {
            verification(status.verification()).forEach(line -> lines.add("  verification  " + line));
        }
        status.convictions().forEach(conviction -> lines.add("  convicted     " + conviction(conviction)));
        if (status.reassignments() > 0 || status.rollbacks() > 0) {
            lines.add("  reassigned    " + count(status.reassignments(), "shard-round") + ", with "
                    + count(status.rollbacks(), "rollback"));
        }
        if (!status.state().ended()) {
            lines.add("  now           " + activity(status));
            status.notes().stream()
                    .skip(Math.max(0, status.notes().size() - 3))
                    .forEach(note -> lines.add("  note          " + Text.harmless(note.text())));
        }
        return lines;
    }

    public static List<String> verification(JobStatus.Verification verification) {
        Coverage coverage = verification.coverage();
        Odds odds = verification.odds();
        return List.of(
                coverage.sampled() + " shard-rounds sampled, " + coverage.full() + " replayed in full, "
                        + coverage.unverified() + (coverage.unverified() > 0 ? " UNVERIFIED" : " unverified"),
                String.format(
                        Locale.ROOT,
                        "each round catches fake work %.3g%%, half-fake %.3g%%, one false segment %.3g%% of the time",
                        100 * odds.whollyFake(),
                        100 * odds.halfFake(),
                        100 * odds.oneSegment()));
    }

    public static String conviction(Conviction conviction) {
        return conviction.host() + " in round " + conviction.round() + ", shard " + conviction.shard() + ": "
                + Text.harmless(conviction.reason());
    }

    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    static String round(RoundStatus round, int planned) {
        return String.format(
                Locale.ROOT,
                "round %d/%d  accuracy %s  loss %.4f  %.1f s",
                round.round(),
                planned,
                percent(round.accuracy()),
                round.loss(),
                round.seconds());
    }

    static String activity(JobStatus status) {
        if (status.state() == JobState.AWAITING_HOSTS) {
            return "waiting for hosts (it holds " + status.hosts().size()
                    + "). 'assay hosts' lists them, and 'assay up' or 'assay host' adds some.";
        }
        if (status.shards().isEmpty()) {
            return status.state() == JobState.ESTIMATING ? "calibrating and estimating" : "checking earlier rounds";
        }
        return "round " + (status.round() + 1) + ": "
                + status.shards().stream()
                        .map(shard -> (shard.host() == null ? "shard " + shard.shard() : shard.host()) + " "
                                + shard.stage().name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", "));
    }
}
