package dev.assay.audit.report;

import static java.util.Objects.requireNonNullElse;

import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One figure by round, laid out in percent so that it fills any width.
 *
 * @param line the points of an SVG polyline
 */
record LineChart(String title, String line, List<Dot> dots, List<Axis.Tick> rounds, List<Axis.Tick> values) {
    private static final int MOST_DOTS = 60;

    record Dot(String x, String y, String hint) {}

    static List<LineChart> learning(JobStatus status) {
        String rows = status.federation() == null ? " on held-out rows" : ", as the sites report it";
        ToDoubleFunction<RoundStatus> percent = round -> 100 * requireNonNullElse(round.accuracy(), Double.NaN);
        return Stream.concat(
                        of("Loss" + rows, "", /* fromZero= */ false, status.rounds(), RoundStatus::loss),
                        of("Accuracy" + rows, "%", /* fromZero= */ false, status.rounds(), percent))
                .toList();
    }

    static List<LineChart> costs(JobStatus status) {
        ToDoubleFunction<RoundStatus> megabytes = round -> (double) round.totalBytes() / 1e6;
        return Stream.concat(
                        of("Time for each round", " s", /* fromZero= */ true, status.rounds(), RoundStatus::seconds),
                        of("Data moved in each round", " MB", /* fromZero= */ true, status.rounds(), megabytes))
                .toList();
    }

    /** Empty if no round has the figure. */
    private static Stream<LineChart> of(
            String title, String unit, boolean fromZero, List<RoundStatus> all, ToDoubleFunction<RoundStatus> figure) {
        List<RoundStatus> rounds = all.stream()
                .filter(round -> Double.isFinite(figure.applyAsDouble(round)))
                .toList();
        if (rounds.isEmpty()) {
            return Stream.empty();
        }
        DoubleSummaryStatistics range = rounds.stream().mapToDouble(figure).summaryStatistics();
        Axis up = Axis.covering(fromZero ? 0 : range.getMin(), range.getMax(), 5);
        int last = rounds.get(rounds.size() - 1).round();
        Axis across = new Axis(0.5, last + 0.5, Math.max(1, Axis.roundStep(last / 10.0)));
        List<Dot> dots = rounds.stream()
                .map(round -> new Dot(
                        Axis.percent(across.share(round.round())),
                        Axis.percent(1 - up.share(figure.applyAsDouble(round))),
                        "Round " + round.round() + ": " + NumberText.brief(figure.applyAsDouble(round)) + unit))
                .toList();
        int every = (int) across.step();
        return Stream.of(new LineChart(
                title,
                dots.stream().map(dot -> dot.x + "," + dot.y).collect(Collectors.joining(" ")),
                dots.size() <= MOST_DOTS ? dots : List.of(),
                IntStream.iterate(every, round -> round <= last, round -> round + every)
                        .mapToObj(round -> new Axis.Tick(Axis.percent(across.share(round)), Integer.toString(round)))
                        .toList(),
                up.ticks()
                        .mapToObj(value ->
                                new Axis.Tick(Axis.percent(1 - up.share(value)), NumberText.brief(value) + unit))
                        .toList()));
    }
}
