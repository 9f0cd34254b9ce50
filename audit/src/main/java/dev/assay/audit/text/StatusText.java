package dev.assay.audit.text;

import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSettings;
import dev.assay.workflow.spec.Monitor;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.Finish;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.ModelScore;
import dev.assay.workflow.status.Payments;
import dev.assay.workflow.verification.Conviction;
import dev.assay.workflow.verification.Odds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job's status in words. */
public final class StatusText {
    private static final String MARGIN = " ".repeat(16);

    private StatusText() {}

    /** The summary, in which classes go by their index. */
    public static List<String> summary(JobStatus status) {
        return summary(status, List.of());
    }

    public static List<String> summary(JobStatus status, List<String> classNames) {
        List<String> lines = new ArrayList<>(withoutError(status, classNames));
        if (status.error() != null) {
            lines.add(1, "  error         " + indented(status.error(), MARGIN));
        }
        return lines;
    }

    /** The summary for a command that reports the error itself. */
    public static List<String> withoutError(JobStatus status, List<String> classNames) {
        List<String> lines = new ArrayList<>();
        lines.add(Text.harmless(status.id()) + ": " + status.state() + ", " + status.round() + " of "
                + status.plannedRounds() + " rounds" + reason(status));
        lines.addAll(model(status, classNames));
        if (status.verification() != null) {
            verification(status.verification()).forEach(line -> lines.add("  verification  " + line));
        }
        status.tradeOffs().forEach(given -> lines.add("  given up      " + Text.harmless(given)));
        if (status.federation() != null) {
            status.federation().sites().forEach(site -> lines.add("  site          " + site(site)));
        }
        if (status.estimate() != null) {
            lines.add("  estimate      " + effort(status.estimate()));
        }
        if (status.outcome() != null) {
            lines.add("  outcome       " + effort(status.outcome()));
        }
        if (status.ledger().deposited() > 0) {
            lines.add("  credits       "
                    + payments(status.ledger(), status.state().ended()));
        }
        Chequebook book = status.ledger().chain();
        if (book != null) {
            lines.add("  chain         " + book.job().chainId() + ", in the token "
                    + book.job().token() + ", from " + book.job().owner());
        }
        status.convictions().forEach(conviction -> lines.add("  convicted     " + conviction(conviction)));
        if (status.reassignments() > 0 || status.rollbacks() > 0) {
            lines.add("  reassigned    " + count(status.reassignments(), "shard-round") + ", with "
                    + count(status.rollbacks(), "rollback"));
        }
        if (!status.state().ended()) {
            lines.add("  now           " + ProgressText.activity(status));
            ProgressText.reasons(status).forEach(reason -> lines.add(MARGIN + indented(reason, MARGIN)));
            status.notes().stream()
                    .skip(Math.max(0, status.notes().size() - 3))
                    .forEach(note -> lines.add("  note          " + indented(note.text(), MARGIN)));
        }
        if (status.verification() != null && status.round() > 0) {
            lines.add("  assurance     " + assurance(status.verification()));
        }
        return lines;
    }

    public static String effort(Effort effort) {
        return String.format(
                        Locale.ROOT,
                        "%.3g TFLOP and %.3g to verify, %.1f s",
                        effort.tflops(),
                        effort.verificationTflops(),
                        effort.seconds())
                + (effort.credits() > 0 ? ", " + count(effort.credits(), "credit") : "")
                + (effort.stake() == null ? "" : "; a stake of " + effort.stake() + " makes cheating a loss");
    }

    private static String site(Federation.Site site) {
        return site.host() + ", " + count(site.rows(), "training row")
                + (site.countedRows() < site.rows() ? " counted as " + site.countedRows() : "")
                + (site.testLoss() == null ? "" : ", test loss " + loss(site.testLoss()))
                + (site.testAccuracy() == null ? "" : ", accuracy " + percent(site.testAccuracy()))
                + " (self-reported)";
    }

    private static String payments(Payments payments, boolean ended) {
        Settlement settlement = payments.settlement();
        String hosts = settlement.paid().entrySet().stream()
                .map(host -> host.getValue() + (ended ? " paid to " : " held for ") + host.getKey() + ", ")
                .collect(Collectors.joining());
        return settlement.deposited() + " deposited: " + hosts + settlement.refunded()
                + (ended ? " refunded" : " left");
    }

    /** The name of the figure that the job goes by. */
    public static String monitor(JobStatus status) {
        return Text.harmless(JobSettings.flat(status.settings()).getOrDefault("training.monitor", Monitor.LOSS.name()));
    }

    private static String reason(JobStatus status) {
        Finish finish = status.finish();
        if (finish == null) {
            return "";
        }
        return switch (finish) {
            case ROUNDS -> "";
            case TARGET_ACCURACY -> ", as the target accuracy was reached";
            case EARLY_STOPPING ->
                ", as the held-out " + monitor(status) + " had stopped "
                        + (monitor(status).equals("loss") ? "falling" : "improving");
        };
    }

    private static List<String> model(JobStatus status, List<String> classNames) {
        List<String> lines = new ArrayList<>();
        if (status.loss() == null) {
            return lines;
        }
        if (status.modelRound() != status.round()) {
            lines.add("  model         " + origin(status));
        }
        String rows =
                status.federation() == null ? " on held-out rows" : " on the sites' held-out rows (self-reported)";
        lines.add(
                status.accuracy() == null
                        ? "  loss          " + loss(status.loss()) + rows
                        : "  accuracy      " + percent(status.accuracy()) + rows + ", loss " + loss(status.loss()));
        if (status.metrics() != null) {
            lines.add("  metrics       " + String.join("\n" + MARGIN, MetricsText.lines(status.metrics(), classNames)));
        }
        if (status.test() != null) {
            lines.add("  test          " + test(status.test()));
        }
        lines.add("  weights       " + status.weightsSha256());
        if (status.givenWeightsSha256() != null) {
            lines.add("  started from  " + status.givenWeightsSha256());
        }
        return lines;
    }

    /** Of a model that is not from the last round. */
    private static String origin(JobStatus status) {
        return status.modelRound() == 0
                ? "the starting weights, since no round had a better held-out " + monitor(status)
                : "from round " + status.modelRound() + ", which had the best held-out " + monitor(status);
    }

    /** A score on the owner's test split, in one line. */
    public static String test(ModelScore score) {
        Map<String, Double> figures = new LinkedHashMap<>(Map.of("loss", score.loss()));
        figures.putAll(score.metrics() == null ? Map.of() : score.metrics().figures());
        return figures.entrySet().stream()
                .map(figure -> Text.harmless(figure.getKey()) + " " + figure(figure.getValue()))
                .collect(Collectors.joining(", "));
    }

    /** Empty for none. */
    public static String figure(@Nullable Double value) {
        return value == null ? "" : String.format(Locale.ROOT, "%.4g", value);
    }

    /** A passage with its later lines set in, so that none of them can pass for a line of Assay's own. */
    public static String indented(String passage, String margin) {
        return Text.passage(passage).stripTrailing().replace("\n", "\n" + margin);
    }

    /** Empty for none. */
    public static String loss(@Nullable Double loss) {
        return loss == null ? "" : String.format(Locale.ROOT, "%.4f", loss);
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

    /** How sure the result is, in one line. */
    public static String assurance(JobStatus.Verification verification) {
        Double hidden = verification.hiddenChange();
        return verification.assurance().key() + ": "
                + switch (verification.assurance()) {
                    case FULL -> "every shard-round was repeated, so no change is hidden";
                    case SAMPLED ->
                        hidden == null
                                ? "only some segments were replayed, and nothing bounds a change hidden in the others"
                                : String.format(
                                        Locale.ROOT,
                                        "no hidden change above %.0f%% of a shard-round's update had even odds of passing",
                                        Math.ceil(100 * hidden));
                    case PARTIAL -> "some shard-rounds were not replayed at all, and may hide any change";
                    case NONE -> "nothing was replayed, so the work may hide any change";
                };
    }

    public static String conviction(Conviction conviction) {
        return conviction.host() + " in round " + conviction.round() + ", shard " + conviction.shard() + ": "
                + Text.harmless(conviction.reason());
    }

    /** Empty for none. */
    public static String percent(@Nullable Double share) {
        return share == null ? "" : String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
