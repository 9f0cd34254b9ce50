package dev.assay.workflow.job;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.verification.Conviction;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's live details in the Temporal UI, as Markdown. They are answered from memory, and add nothing to a history. */
final class Details {
    private static final int LATEST = 8;
    private static final int HOSTS_NAMED = 20;

    private Details() {}

    /** Shows the status from now on, and again whenever the news changes. */
    static void keepCurrent(Supplier<List<?>> news, Supplier<JobStatus> status) {
        Workflow.newDetachedCancellationScope(() -> {
                    Promise<Void> unused = Async.procedure(() -> {
                        while (true) {
                            List<?> shown = news.get();
                            show(status.get());
                            Workflow.await(() -> !news.get().equals(shown));
                        }
                    });
                })
                .run();
    }

    static void show(JobStatus status) {
        Workflow.setCurrentDetails(markdown(status));
    }

    static String markdown(JobStatus status) {
        List<String> parts = new ArrayList<>(List.of(headline(status)));
        if (status.error() != null) {
            parts.add(Markdown.block(Text.passage(status.error())));
        }
        parts.add(String.join("\n", facts(status)));
        if (!status.rounds().isEmpty()) {
            parts.add("| Round | Accuracy | Loss | Seconds |\n| --: | --: | --: | --: |\n"
                    + latest(status.rounds()).map(Details::row).collect(Collectors.joining("\n")));
        }
        if (!status.notes().isEmpty()) {
            parts.add("Latest events:");
            parts.add(Markdown.block(latest(status.notes())
                    .map(note -> Text.harmless(note.text()))
                    .collect(Collectors.joining("\n"))));
        }
        return String.join("\n\n", parts);
    }

    private static String headline(JobStatus status) {
        String headline = "**" + status.state() + "**";
        if (status.plannedRounds() > 0) {
            headline += ", " + status.round() + " of " + status.plannedRounds() + " rounds done";
        }
        return status.accuracy() == null ? headline : headline + ", accuracy " + percent(status.accuracy());
    }

    private static List<String> facts(JobStatus status) {
        List<String> facts = new ArrayList<>();
        if (status.ledger().missing() != null) {
            facts.add("- Waiting for " + status.ledger().missing()
                    + " more credits. Send them with the `deposit` update.");
        }
        if (!status.state().ended()) {
            facts.add("- Hosts: " + names(status.hosts()));
        }
        if (!status.convictions().isEmpty()) {
            facts.add("- Convicted: "
                    + names(status.convictions().stream().map(Conviction::host).toList()));
        }
        if (status.reassignments() > 0 || status.rollbacks() > 0) {
            facts.add("- Reassignments: " + status.reassignments() + ", rollbacks: " + status.rollbacks());
        }
        if (status.estimate() != null) {
            facts.add("- Estimate: " + status.estimate().seconds() + " s, "
                    + status.estimate().credits() + " credits");
        }
        if (status.state().hasModel()) {
            facts.add("- Weights: `" + status.weightsSha256() + "`");
        }
        return facts;
    }

    private static String names(List<HostName> hosts) {
        String named = hosts.stream()
                .limit(HOSTS_NAMED)
                .map(host -> Markdown.code(host.value()))
                .collect(Collectors.joining(", "));
        if (hosts.size() > HOSTS_NAMED) {
            return named + " and " + (hosts.size() - HOSTS_NAMED) + " more";
        }
        return hosts.isEmpty() ? "none yet" : named;
    }

    private static String row(RoundStatus round) {
        return String.format(
                Locale.ROOT,
                "| %d | %s | %.4f | %.1f |",
                round.round(),
                round.accuracy() == null ? "" : percent(round.accuracy()),
                round.loss(),
                round.seconds());
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    private static <T> Stream<T> latest(List<T> all) {
        return all.stream().skip(Math.max(0, all.size() - LATEST));
    }
}
