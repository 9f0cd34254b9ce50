package dev.assay.audit.text;

import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.status.SiteScore;
import dev.assay.workflow.waiting.Waiting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How far a running job has come, in words. */
public final class ProgressText {
    private static final int BAR = 12;
    private static final int ROUNDS_AVERAGED = 10;
    private static final int SHARDS_NAMED = 4;

    private ProgressText() {}

    /** The line for the round that brought the job to so many finished ones. */
    public static String round(JobStatus status, int finished) {
        RoundStatus round = status.rounds().get(finished - 1);
        StringBuilder line = new StringBuilder("round " + round.round() + "/" + status.plannedRounds());
        if (round.accuracy() != null) {
            line.append("  accuracy ").append(StatusText.percent(round.accuracy()));
        }
        line.append("  loss ")
                .append(StatusText.loss(round.loss()))
                .append(round.trainingLoss() == null ? "" : " (training " + StatusText.loss(round.trainingLoss()) + ")")
                .append(
                        round.monitored() == null
                                ? ""
                                : "  " + StatusText.monitor(status) + " " + StatusText.figure(round.monitored()))
                .append(String.format(Locale.ROOT, "  %.1f s", round.seconds()));
        if (round.traffic() != null) {
            line.append("  ").append(StatusText.count(round.traffic().size(), "host"));
        }
        if (round.included() != null) {
            line.append("  from ").append(StatusText.count(round.included().size(), "update"));
        }
        // A job that has stopped early has no time left, whatever it had planned.
        if (finished < (status.state().ended() ? status.round() : status.plannedRounds())) {
            timeLeft(status, finished).ifPresent(left -> line.append("  ").append(left));
        }
        Objects.requireNonNullElse(round.sites(), List.<SiteScore>of())
                .forEach(site -> line.append("\n  ").append(site(site)));
        return line.toString();
    }

    /** The line that a terminal keeps up to date. */
    public static String live(JobStatus status) {
        if (status.state().isWaiting() || status.shards().isEmpty()) {
            return activity(status);
        }
        int filled = BAR * status.round() / Math.max(1, status.plannedRounds());
        return "[" + "#".repeat(filled) + " ".repeat(BAR - filled) + "] round " + (status.round() + 1) + "/"
                + status.plannedRounds()
                + timeLeft(status, status.round()).map(left -> "  " + left).orElse("") + "  " + shards(status.shards());
    }

    public static String activity(JobStatus status) {
        Long missing = status.ledger().missing();
        if (missing != null) {
            return "waiting for " + StatusText.count(missing, "more credit") + ": assay credits deposit "
                    + Shell.word(status.id()) + " " + missing;
        }
        Waiting waiting = status.waiting();
        if (waiting != null) {
            long able = waiting.hosts().stream()
                    .filter(host -> host.obstacle().isPassing() && host.setback() == null)
                    .count();
            boolean tooFewKnown = waiting.hosts().size() + waiting.unlisted() < waiting.needs();
            return "waiting for " + StatusText.count(waiting.needs(), "host")
                    + (able < waiting.needs() && waiting.unlisted() == 0 ? ", and " + able + " could serve it" : "")
                    + (tooFewKnown ? ". 'assay up --hosts N' or 'assay invite NAME' adds some" : "")
                    + (tooFewKnown && waiting.needs() > 1 ? ", or lower hosts.min" : "");
        }
        if (status.state() == JobState.AWAITING_HOSTS) {
            return "waiting for hosts (it holds " + status.hosts().size() + "). 'assay hosts' lists them.";
        }
        if (status.shards().isEmpty()) {
            return status.state() == JobState.ESTIMATING
                    ? "calibrating and estimating"
                    : "checking the finished rounds";
        }
        return "round " + (status.round() + 1) + ": " + shards(status.shards())
                + timeLeft(status, status.round()).map(left -> "; " + left).orElse("");
    }

    /** For a job that waits, each known host's reason and the way out. */
    public static List<String> reasons(JobStatus status) {
        Waiting waiting = status.waiting();
        if (waiting == null) {
            return List.of();
        }
        return Stream.concat(
                        waiting.hosts().stream().map(host -> Text.passage(host.text())),
                        Stream.of("and " + waiting.unlisted() + " more").filter(line -> waiting.unlisted() > 0))
                .toList();
    }

    /** By the median of the latest rounds, so that one timeout does not skew it, or before any by the estimate. */
    private static Optional<String> timeLeft(JobStatus status, int finished) {
        Effort estimate = status.estimate();
        if (finished == 0) {
            return Optional.ofNullable(estimate).map(known -> about(known.seconds()));
        }
        double[] latest = status.rounds().subList(Math.max(0, finished - ROUNDS_AVERAGED), finished).stream()
                .mapToDouble(RoundStatus::seconds)
                .sorted()
                .toArray();
        return Optional.of(about(latest[(latest.length - 1) / 2] * (status.plannedRounds() - finished)));
    }

    private static String about(double seconds) {
        return "about " + Durations.roughly(Math.max(1, seconds)) + " left";
    }

    private static String shards(List<JobStatus.Shard> shards) {
        if (shards.size() <= SHARDS_NAMED) {
            return shards.stream()
                    .map(shard -> (shard.host() == null ? "shard " + shard.shard() : shard.host()) + " "
                            + word(shard.stage()))
                    .collect(Collectors.joining(", "));
        }
        Map<JobStatus.Stage, Long> counts = shards.stream()
                .collect(Collectors.groupingBy(JobStatus.Shard::stage, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + word(count.getKey()))
                .collect(Collectors.joining(", "));
    }

    private static String word(JobStatus.Stage stage) {
        return stage.name().toLowerCase(Locale.ROOT);
    }

    private static String site(SiteScore site) {
        return site.host() + (site.trainLoss() == null ? "" : "  train loss " + StatusText.loss(site.trainLoss()))
                + "  validation loss " + StatusText.loss(site.validationLoss()) + "  (self-reported)";
    }
}
