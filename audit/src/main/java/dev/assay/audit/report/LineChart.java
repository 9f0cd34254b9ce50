package dev.assay.audit.report;

import dev.assay.audit.text.StatusText;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.RoundStatus;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Figures by round, laid out in percent so that they fill any width. Several lines get a legend. */
record LineChart(String title, List<Line> lines, boolean hasLegend, List<Axis.Tick> rounds, List<Axis.Tick> values) {
    private static final int MOST_DOTS = 60;
    private static final int COLOURS = 6;
    private static final int DASHES = 3;

    /** One figure of one job. It is null where a round has none. */
    record Series(String name, List<RoundStatus> rounds, Function<RoundStatus, @Nullable Double> figure) {
        private Map<Integer, Double> points() {
            Map<Integer, Double> points = new TreeMap<>();
            for (RoundStatus round : rounds) {
                Double value = figure.apply(round);
                if (value != null && Double.isFinite(value)) {
                    points.put(round.round(), value);
                }
            }
            return points;
        }
    }

    /** The points are those of an SVG polyline. */
    record Line(String name, String style, String points, List<Dot> dots) {}

    record Dot(String x, String y, String hint) {}

    static List<LineChart> learning(JobStatus status) {
        String rows = status.federation() == null ? " on held-out rows" : ", as the sites report it";
        List<RoundStatus> all = status.rounds();
        return Stream.of(
                        of(
                                "Loss" + (status.federation() == null ? "" : rows),
                                "",
                                /* fromZero= */ false,
                                List.of(
                                        new Series("held-out", all, RoundStatus::loss),
                                        new Series("training", all, RoundStatus::trainingLoss))),
                        of("Accuracy" + rows, "%", /* fromZero= */ false, all, LineChart::percent),
                        of(StatusText.monitor(status) + rows, "", /* fromZero= */ false, all, RoundStatus::monitored))
                .flatMap(Optional::stream)
                .toList();
    }

    static List<LineChart> costs(JobStatus status) {
        return Stream.of(
                        of("Time for each round", " s", /* fromZero= */ true, status.rounds(), RoundStatus::seconds),
                        of(
                                "Data moved in each round",
                                " MB",
                                /* fromZero= */ true,
                                status.rounds(),
                                round -> (double) round.totalBytes() / 1e6))
                .flatMap(Optional::stream)
                .toList();
    }

    static @Nullable Double percent(RoundStatus round) {
        return round.accuracy() == null ? null : 100 * round.accuracy();
    }

    private static Optional<LineChart> of(
            String title,
            String unit,
            boolean fromZero,
            List<RoundStatus> rounds,
            Function<RoundStatus, @Nullable Double> figure) {
        return of(title, unit, fromZero, List.of(new Series("", rounds, figure)));
    }

    /** Empty if no round has the figure. */
    static Optional<LineChart> of(String title, String unit, boolean fromZero, List<Series> all) {
        List<Map<Integer, Double>> points = all.stream().map(Series::points).toList();
        DoubleSummaryStatistics range = points.stream()
                .flatMap(line -> line.values().stream())
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        if (range.getCount() == 0) {
            return Optional.empty();
        }
        Axis up = Axis.covering(fromZero ? 0 : range.getMin(), range.getMax(), 5);
        int last = points.stream().flatMap(line -> line.keySet().stream()).reduce(0, Math::max);
        Axis across = new Axis(0.5, last + 0.5, Math.max(1, Axis.roundStep(last / 10.0)));
        List<Line> lines = new ArrayList<>();
        for (int index = 0; index < all.size(); index++) {
            String name = all.get(index).name();
            List<Dot> dots = points.get(index).entrySet().stream()
                    .map(point -> new Dot(
                            Axis.percent(across.share(point.getKey())),
                            Axis.percent(1 - up.share(point.getValue())),
                            "Round " + point.getKey() + ": " + NumberText.brief(point.getValue()) + unit
                                    + (name.isEmpty() ? "" : ", " + name)))
                    .toList();
            if (!dots.isEmpty()) {
                lines.add(new Line(
                        name,
                        "colour-" + index % COLOURS + " dash-" + index / COLOURS % DASHES,
                        dots.stream().map(dot -> dot.x + "," + dot.y).collect(Collectors.joining(" ")),
                        last <= MOST_DOTS ? dots : List.of()));
            }
        }
        int every = (int) across.step();
        return Optional.of(new LineChart(
                title,
                lines,
                all.size() > 1,
                IntStream.iterate(every, round -> round <= last, round -> round + every)
                        .mapToObj(round -> new Axis.Tick(Axis.percent(across.share(round)), Integer.toString(round)))
                        .toList(),
                up.ticks()
                        .mapToObj(value ->
                                new Axis.Tick(Axis.percent(1 - up.share(value)), NumberText.brief(value) + unit))
                        .toList()));
    }
}
