package dev.assay.audit.report;

import dev.assay.audit.text.Durations;
import dev.assay.audit.text.StatusText;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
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
        return List.of(
                TableView.of(
                        "Odds of catching a cheat",
                        List.of(TableView.text("A shard-round that is"), TableView.number("Caught")),
                        Stream.of(
                                List.of("wholly fake", share(odds.whollyFake())),
                                List.of("half fake", share(odds.halfFake())),
                                List.of("false in one segment", share(odds.oneSegment()))),
                        "In each round, by the draw alone, for a trainer that has no accomplice among its verifiers."),
                TableView.of(
                        "What was replayed",
                        List.of(TableView.text("Replayed"), TableView.number("Shard-rounds")),
                        Stream.of(
                                List.of("in drawn segments", NumberText.whole(coverage.sampled())),
                                List.of("in full", NumberText.whole(coverage.full())),
                                List.of("not at all", NumberText.whole(coverage.unverified()))),
                        settings(verification.settings())));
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
        return TableView.of(
                "Rounds",
                List.of(
                        TableView.number("Round"),
                        TableView.number("Accuracy"),
                        TableView.number("Loss"),
                        TableView.number("Time"),
                        TableView.number("Updates"),
                        TableView.number("All data"),
                        TableView.number("Sampled"),
                        TableView.number("In full"),
                        TableView.number("Unverified"),
                        TableView.hash("Weights")),
                rounds.stream()
                        .map(round -> List.of(
                                Integer.toString(round.round()),
                                round.accuracy() == null ? "" : StatusText.percent(round.accuracy()),
                                StatusText.loss(round.loss()),
                                Durations.words(round.seconds()),
                                NumberText.bytes(round.updateBytes()),
                                NumberText.bytes(round.totalBytes()),
                                Integer.toString(round.coverage().sampled()),
                                Integer.toString(round.coverage().full()),
                                Integer.toString(round.coverage().unverified()),
                                round.weightsSha256().abbreviated())),
                null);
    }

    static TableView notes(List<JobStatus.Note> notes) {
        return TableView.of(
                "Events",
                List.of(TableView.number("No."), TableView.text("What happened")),
                notes.stream().map(note -> List.of(Integer.toString(note.number()), Text.passage(note.text()))),
                notes.get(0).number() > 1 ? "A job keeps only its latest events in words." : null);
    }

    private static String settings(Verify verify) {
        String what = verify.mode() == Verify.Mode.FULL
                ? "all"
                : verify.checks() + " of up to " + verify.segments() + " segments";
        if (verify.mode() == Verify.Mode.NONE) {
            return "The job asks for no replay.";
        }
        return "The job has " + StatusText.count(verify.verifiers(), "verifier") + " replay " + what + " of "
                + (verify.rate() < 1 ? share(verify.rate()) + " of shard-rounds." : "each shard-round.");
    }

    private static TableView estimate(Effort estimate, @Nullable Effort outcome) {
        Map<String, Function<Effort, String>> rows = new LinkedHashMap<>();
        rows.put("Time in rounds", effort -> Durations.words(effort.seconds()));
        rows.put("Training, TFLOP", effort -> NumberText.brief(effort.tflops()));
        rows.put("Verification, TFLOP", effort -> NumberText.brief(effort.verificationTflops()));
        rows.put("Credits", effort -> NumberText.whole(effort.credits()));
        return TableView.of(
                "Estimate and outcome",
                List.of(TableView.text("Figure"), TableView.number("Estimate"), TableView.number("Outcome")),
                rows.entrySet().stream()
                        .map(row -> List.of(
                                row.getKey(),
                                row.getValue().apply(estimate),
                                outcome == null ? "" : row.getValue().apply(outcome))),
                outcome == null ? "The outcome is known once the job has ended." : null);
    }

    private static TableView payouts(JobStatus status) {
        Settlement settlement = status.ledger().settlement();
        List<TableView.Cell> columns = List.of(TableView.text("Account"), TableView.number("Credits"));
        if (settlement.deposited() == 0) {
            return TableView.of("Payouts", columns, Stream.empty(), "No credits were deposited, so no host is paid.");
        }
        boolean ended = status.state().ended();
        List<List<String>> rows = new ArrayList<>();
        settlement
                .paid()
                .forEach((host, credits) ->
                        rows.add(List.of((ended ? "Paid to " : "Held for ") + host, NumberText.whole(credits))));
        status.convictions().forEach(conviction -> rows.add(List.of(conviction.host() + ", convicted", "0")));
        rows.add(List.of(ended ? "Refunded" : "Left", NumberText.whole(settlement.refunded())));
        rows.add(List.of("Deposited in all", NumberText.whole(settlement.deposited())));
        return TableView.of("Payouts", columns, rows.stream(), null);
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
        return TableView.of(
                "Data by host",
                List.of(TableView.text("Host"), TableView.number("Sent"), TableView.number("Received")),
                byHost.entrySet().stream()
                        .map(host -> List.of(
                                host.getKey().value(),
                                NumberText.bytes(host.getValue().sent()),
                                NumberText.bytes(host.getValue().received()))),
                (first > 1 ? "From round " + first + " on. " : "") + "What a host received is its own word.");
    }

    private static TableView sites(Federation federation) {
        return TableView.of(
                "Sites",
                List.of(
                        TableView.text("Site"),
                        TableView.number("Rows"),
                        TableView.number("Counted"),
                        TableView.number("Test loss"),
                        TableView.number("Accuracy")),
                federation.sites().stream()
                        .map(site -> List.of(
                                site.host().value(),
                                NumberText.whole(site.rows()),
                                NumberText.whole(site.countedRows()),
                                site.testLoss() == null ? "" : StatusText.loss(site.testLoss()),
                                site.testAccuracy() == null ? "" : StatusText.percent(site.testAccuracy()))),
                "All of these are self-reported.");
    }

    private static String share(double share) {
        return NumberText.brief(100 * share) + "%";
    }
}
