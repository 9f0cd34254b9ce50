package dev.assay.orchestration.job;

import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Markdown;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.JobSpec;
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
import org.jspecify.annotations.Nullable;

/**
 * What the Temporal UI says of a job, as Markdown. The live details are answered from memory, and add nothing to a history.
 *
 * <p>The UI clips blocks of code, does not space a table's columns, and sends the text in a URL. So these are short lists.
 */
public final class Details {
    private static final int LATEST = 5;
    private static final int HOSTS_NAMED = 20;

    private Details() {}

    /** One line on what the job is to do. */
    public static String summary(JobSpec job) {
        return "Trains " + Markdown.code(job.name()) + " for up to "
                + job.training().rounds() + " rounds on "
                + DataLocation.of(job).summary();
    }

    /** Shows the text from now on, and makes it again whenever the news changes. */
    static void keepCurrent(Supplier<List<?>> news, Supplier<String> text) {
        Workflow.newDetachedCancellationScope(() -> {
                    Promise<Void> unused = Async.procedure(() -> {
                        while (true) {
                            List<?> shown = news.get();
                            Workflow.setCurrentDetails(text.get());
                            Workflow.await(() -> !news.get().equals(shown));
                        }
                    });
                })
                .run();
    }

    /** The summary is repeated here: only the first run of a job that Assay itself has started has one of its own. */
    static String of(@Nullable JobSpec job, JobStatus status) {
        return Stream.of(
                        job == null ? "" : summary(job),
                        list(headline(status), facts(status).stream()),
                        listIfAny(
                                "Error:",
                                latest(Text.passage(status.error())
                                                .lines()
                                                .filter(line -> !line.isBlank())
                                                .toList())
                                        .map(Markdown::code)),
                        listIfAny(
                                "Why it waits:",
                                Stream.ofNullable(status.waiting())
                                        .flatMap(why -> why.hosts().stream())
                                        .limit(LATEST)
                                        .map(host -> Markdown.code(host.text()))),
                        listIfAny("Latest rounds:", latest(status.rounds()).map(Details::round)),
                        listIfAny("Latest events:", latest(status.notes()).map(note -> Markdown.code(note.text()))))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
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
            facts.add(
                    "Waiting for " + status.ledger().missing() + " more credits. Send them with the `deposit` update.");
        }
        if (!status.state().ended()) {
            facts.add("Hosts: " + names(status.hosts()));
        }
        if (!status.convictions().isEmpty()) {
            facts.add("Convicted: "
                    + names(status.convictions().stream().map(Conviction::host).toList()));
        }
        if (status.reassignments() > 0 || status.rollbacks() > 0) {
            facts.add("Reassignments: " + status.reassignments() + ", rollbacks: " + status.rollbacks());
        }
        if (status.estimate() != null) {
            facts.add("Estimate: " + status.estimate().seconds() + " s, "
                    + status.estimate().credits() + " credits");
        }
        if (status.state().hasModel() && status.weightsSha256() != null) {
            facts.add("Weights: `" + status.weightsSha256().abbreviated() + "`");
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
        return hosts.isEmpty() ? "none" : named;
    }

    private static String round(RoundStatus round) {
        return String.format(
                Locale.ROOT,
                "Round %d: %sloss %.4f, %.1f s",
                round.round(),
                round.accuracy() == null ? "" : "accuracy " + percent(round.accuracy()) + ", ",
                round.loss(),
                round.seconds());
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * share);
    }

    private static String list(String heading, Stream<String> items) {
        return heading + items.map(item -> "\n- " + item).collect(Collectors.joining());
    }

    private static String listIfAny(String heading, Stream<String> items) {
        String list = list(heading, items);
        return list.equals(heading) ? "" : list;
    }

    private static <T> Stream<T> latest(List<T> all) {
        return all.stream().skip(Math.max(0, all.size() - LATEST));
    }
}
