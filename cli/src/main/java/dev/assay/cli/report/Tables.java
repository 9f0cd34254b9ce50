package dev.assay.cli.report;

import dev.assay.cli.terminal.Durations;
import dev.assay.cli.terminal.StatusText;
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
final class Tables {
    private Tables() {}

    static List<Table> verification(JobStatus status) {
        JobStatus.Verification verification = status.verification();
        if (verification == null) {
            return List.of();
        }
        Odds odds = verification.odds();
        Coverage coverage = verification.coverage();
        return List.of(
                Table.of(
                        "Odds of catching a cheat",
                        List.of(Table.text("A shard-round that is"), Table.number("Caught")),
                        Stream.of(
                                List.of("wholly fake", share(odds.whollyFake())),
                                List.of("half fake", share(odds.halfFake())),
                                List.of("false in one segment", share(odds.oneSegment()))),
                        "In each round, by the draw alone, for a trainer that has no accomplice among its verifiers."),
                Table.of(
                        "What was replayed",
                        List.of(Table.text("Replayed"), Table.number("Shard-rounds")),
                        Stream.of(
                                List.of("in drawn segments", Numbers.whole(coverage.sampled())),
                                List.of("in full", Numbers.whole(coverage.full())),
                                List.of("not at all", Numbers.whole(coverage.unverified()))),
                        settings(verification.settings())));
    }

    /** Estimate, payouts, traffic and sites, as far as the job has them. */
    static List<Table> accounts(JobStatus status) {
        List<Table> tables = new ArrayList<>();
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

    static Table rounds(List<RoundStatus> rounds) {
        return Table.of(
                "Rounds",
                List.of(
                        Table.number("Round"),
                        Table.number("Accuracy"),
                        Table.number("Loss"),
                        Table.number("Time"),
                        Table.number("Updates"),
                        Table.number("All data"),
                        Table.number("Sampled"),
                        Table.number("In full"),
                        Table.number("Unverified"),
                        Table.hash("Weights")),
                rounds.stream()
                        .map(round -> List.of(
                                Integer.toString(round.round()),
                                round.accuracy() == null ? "" : StatusText.percent(round.accuracy()),
                                StatusText.loss(round.loss()),
                                Durations.words(round.seconds()),
                                Numbers.bytes(round.updateBytes()),
                                Numbers.bytes(round.totalBytes()),
                                Integer.toString(round.coverage().sampled()),
                                Integer.toString(round.coverage().full()),
                                Integer.toString(round.coverage().unverified()),
                                round.weightsSha256().abbreviated())),
                null);
    }

    static Table notes(List<JobStatus.Note> notes) {
        return Table.of(
                "Events",
                List.of(Table.number("No."), Table.text("What happened")),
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

    private static Table estimate(Effort estimate, @Nullable Effort outcome) {
        Map<String, Function<Effort, String>> rows = new LinkedHashMap<>();
        rows.put("Time in rounds", effort -> Durations.words(effort.seconds()));
        rows.put("Training, TFLOP", effort -> Numbers.brief(effort.tflops()));
        rows.put("Verification, TFLOP", effort -> Numbers.brief(effort.verificationTflops()));
        rows.put("Credits", effort -> Numbers.whole(effort.credits()));
        return Table.of(
                "Estimate and outcome",
                List.of(Table.text("Figure"), Table.number("Estimate"), Table.number("Outcome")),
                rows.entrySet().stream()
                        .map(row -> List.of(
                                row.getKey(),
                                row.getValue().apply(estimate),
                                outcome == null ? "" : row.getValue().apply(outcome))),
                outcome == null ? "The outcome is known once the job has ended." : null);
    }

    private static Table payouts(JobStatus status) {
        Settlement settlement = status.ledger().settlement();
        List<Table.Cell> columns = List.of(Table.text("Account"), Table.number("Credits"));
        if (settlement.deposited() == 0) {
            return Table.of("Payouts", columns, Stream.empty(), "No credits were deposited, so no host is paid.");
        }
        boolean ended = status.state().ended();
        List<List<String>> rows = new ArrayList<>();
        settlement
                .paid()
                .forEach((host, credits) ->
                        rows.add(List.of((ended ? "Paid to " : "Held for ") + host, Numbers.whole(credits))));
        status.convictions().forEach(conviction -> rows.add(List.of(conviction.host() + ", convicted", "0")));
        rows.add(List.of(ended ? "Refunded" : "Left", Numbers.whole(settlement.refunded())));
        rows.add(List.of("Deposited in all", Numbers.whole(settlement.deposited())));
        return Table.of("Payouts", columns, rows.stream(), null);
    }

    private static Table traffic(List<RoundStatus> rounds) {
        Map<HostName, Traffic> byHost = new TreeMap<>();
        int first = rounds.size() + 1;
        for (RoundStatus round : rounds) {
            if (round.traffic() != null) {
                first = Math.min(first, round.round());
                round.traffic().forEach((host, moved) -> byHost.merge(host, moved, Traffic::plus));
            }
        }
        return Table.of(
                "Data by host",
                List.of(Table.text("Host"), Table.number("Sent"), Table.number("Received")),
                byHost.entrySet().stream()
                        .map(host -> List.of(
                                host.getKey().value(),
                                Numbers.bytes(host.getValue().sent()),
                                Numbers.bytes(host.getValue().received()))),
                (first > 1 ? "From round " + first + " on. " : "") + "What a host received is its own word.");
    }

    private static Table sites(Federation federation) {
        return Table.of(
                "Sites",
                List.of(
                        Table.text("Site"),
                        Table.number("Rows"),
                        Table.number("Counted"),
                        Table.number("Test loss"),
                        Table.number("Accuracy")),
                federation.sites().stream()
                        .map(site -> List.of(
                                site.host().value(),
                                Numbers.whole(site.rows()),
                                Numbers.whole(site.countedRows()),
                                site.testLoss() == null ? "" : StatusText.loss(site.testLoss()),
                                site.testAccuracy() == null ? "" : StatusText.percent(site.testAccuracy()))),
                "All of these are self-reported.");
    }

    private static String share(double share) {
        return Numbers.brief(100 * share) + "%";
    }
}
