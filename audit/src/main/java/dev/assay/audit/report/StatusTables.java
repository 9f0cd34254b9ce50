package dev.assay.audit.report;

import dev.assay.audit.text.Durations;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.TextTable;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.Verify;
import dev.assay.workflow.status.Coverage;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.Federation;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import dev.assay.workflow.status.Traffic;
import dev.assay.workflow.verification.Odds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tables that follow from a job's status alone. */
final class StatusTables {
    private StatusTables() {}

    static List<TableView> verification(JobStatus status) {
        JobStatus.Verification verification = status.verification();
        if (verification == null) {
            return List.of();
        }
        Odds odds = verification.odds();
        Coverage coverage = verification.coverage();
        TextTable caught = new TextTable()
                .text("A shard-round that is")
                .number("Caught")
                .row("wholly fake", share(odds.whollyFake()))
                .row("half fake", share(odds.halfFake()))
                .row("false in one segment", share(odds.oneSegment()));
        TextTable replayed = new TextTable()
                .text("Replayed")
                .number("Shard-rounds")
                .row("in drawn segments", NumberText.whole(coverage.sampled()))
                .row("in full", NumberText.whole(coverage.full()))
                .row("not at all", NumberText.whole(coverage.unverified()));
        String premise = "In each round, by the draw alone, for a trainer that has no accomplice among its verifiers.";
        return List.of(
                new TableView("Odds of catching a cheat", caught, premise),
                new TableView("What was replayed", replayed, settings(verification.settings())));
    }

    /** Estimate, payouts, traffic and sites, as far as the job has them. */
    static List<TableView> accounts(JobStatus status) {
        List<TableView> tables = new ArrayList<>();
        if (status.estimate() != null) {
            tables.add(estimate(status.estimate(), status.outcome()));
        }
        tables.add(payouts(status));
        if (!status.rounds().isEmpty()) {
            tables.add(traffic(status.rounds()));
        }
        if (status.federation() != null) {
            tables.add(sites(status.federation()));
        }
        return tables;
    }

    static TableView rounds(List<RoundStatus> rounds) {
        TextTable table = new TextTable()
                .number(
                        "Round",
                        "Accuracy",
                        "Loss",
                        "In training",
                        "Time",
                        "Updates",
                        "All data",
                        "Sampled",
                        "In full",
                        "Unverified")
                .hash("Weights");
        rounds.forEach(round -> table.row(
                round.round(),
                StatusText.percent(round.accuracy()),
                StatusText.loss(round.loss()),
                StatusText.loss(round.trainingLoss()),
                Durations.words(round.seconds()),
                NumberText.bytes(round.updateBytes()),
                NumberText.bytes(round.totalBytes()),
                round.coverage().sampled(),
                round.coverage().full(),
                round.coverage().unverified(),
                round.weightsSha256().abbreviated()));
        return new TableView("Rounds", table, null);
    }

    /** The finished rounds for a spreadsheet. Its columns are named as in the status document. */
    static String roundsCsv(List<RoundStatus> rounds) {
        TextTable table = new TextTable()
                .number("round", "accuracy", "loss", "seconds", "rows", "updateBytes", "totalBytes")
                .number("sampled", "full", "unverified")
                .hash("weightsSha256")
                .number("trainingLoss", "monitored");
        rounds.forEach(round -> table.row(
                round.round(),
                round.accuracy(),
                round.loss(),
                round.seconds(),
                round.rows(),
                round.updateBytes(),
                round.totalBytes(),
                round.coverage().sampled(),
                round.coverage().full(),
                round.coverage().unverified(),
                round.weightsSha256(),
                round.trainingLoss(),
                round.monitored()));
        return String.join("\n", table.csv()) + "\n";
    }

    /** Missing for none. */
    static @Nullable TableView settings(String title, Map<String, String> settings) {
        TextTable table = new TextTable().text("Key", "Value");
        settings.forEach((key, value) -> table.row(Text.harmless(key), Text.passage(value)));
        return settings.isEmpty() ? null : new TableView(title, table, null);
    }

    static TableView notes(List<JobStatus.Note> notes) {
        TextTable table = new TextTable().number("No.").text("What happened");
        notes.forEach(note -> table.row(note.number(), Text.passage(note.text())));
        return new TableView(
                "Events", table, notes.get(0).number() > 1 ? "A job keeps only its latest events in words." : null);
    }

    private static String settings(Verify verify) {
        String what = verify.mode() == Verify.Mode.FULL
                ? "all"
                : verify.checks() + " or more of up to " + verify.segments() + " segments";
        if (verify.mode() == Verify.Mode.NONE) {
            return "The job asks for no replay.";
        }
        return "The job has " + StatusText.count(verify.verifiers(), "verifier") + " replay " + what + " of "
                + (verify.rate() < 1 ? share(verify.rate()) + " of shard-rounds." : "each shard-round.");
    }

    private static TableView estimate(Effort estimate, @Nullable Effort outcome) {
        TextTable table = new TextTable().text("Figure").number("Estimate", "Outcome");
        BiConsumer<String, Function<Effort, String>> row =
                (name, figure) -> table.row(name, figure.apply(estimate), outcome == null ? "" : figure.apply(outcome));
        row.accept("Time in rounds", effort -> Durations.words(effort.seconds()));
        row.accept("Training, TFLOP", effort -> NumberText.brief(effort.tflops()));
        row.accept("Verification, TFLOP", effort -> NumberText.brief(effort.verificationTflops()));
        row.accept("Credits", effort -> NumberText.whole(effort.credits()));
        return new TableView(
                "Estimate and outcome", table, outcome == null ? "The outcome is known once the job has ended." : null);
    }

    private static TableView payouts(JobStatus status) {
        Settlement settlement = status.ledger().settlement();
        TextTable table = new TextTable().text("Account").number("Credits");
        if (settlement.deposited() == 0) {
            return new TableView("Payouts", table, "No credits were deposited, so no host is paid.");
        }
        boolean ended = status.state().ended();
        String verb = ended ? "Paid to " : "Held for ";
        settlement.paid().forEach((host, credits) -> table.row(verb + host, NumberText.whole(credits)));
        status.convictions().forEach(conviction -> table.row(conviction.host() + ", convicted", 0));
        table.row(ended ? "Refunded" : "Left", NumberText.whole(settlement.refunded()));
        table.row("Deposited in all", NumberText.whole(settlement.deposited()));
        return new TableView("Payouts", table, null);
    }

    private static TableView traffic(List<RoundStatus> rounds) {
        Map<HostName, Traffic> byHost = new TreeMap<>();
        int first = rounds.size() + 1;
        for (RoundStatus round : rounds) {
            if (round.traffic() != null) {
                first = Math.min(first, round.round());
                round.traffic().forEach((host, moved) -> byHost.merge(host, moved, Traffic::plus));
            }
        }
        TextTable table = new TextTable().text("Host").number("Sent", "Received");
        byHost.forEach(
                (host, moved) -> table.row(host, NumberText.bytes(moved.sent()), NumberText.bytes(moved.received())));
        String since = first > 1 ? "From round " + first + " on. " : "";
        return new TableView("Data by host", table, since + "What a host received is its own word.");
    }

    private static TableView sites(Federation federation) {
        TextTable table = new TextTable().text("Site").number("Rows", "Counted", "Test loss", "Accuracy");
        for (Federation.Site site : federation.sites()) {
            table.row(
                    site.host(),
                    NumberText.whole(site.rows()),
                    NumberText.whole(site.countedRows()),
                    StatusText.loss(site.testLoss()),
                    StatusText.percent(site.testAccuracy()));
        }
        return new TableView("Sites", table, "All of these are self-reported.");
    }

    private static String share(double share) {
        return NumberText.brief(100 * share) + "%";
    }
}
