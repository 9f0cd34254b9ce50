package dev.assay.audit.report;

import dev.assay.audit.text.ClassNames;
import dev.assay.audit.text.StatusText;
import dev.assay.audit.text.TextTable;
import dev.assay.workflow.status.Metrics;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The delivered model's hits and misses. */
record MetricsView(@Nullable Matrix matrix, List<TableView> tables) {
    private static final int MOST_CLASSES_WITH_COUNTS = 20;

    /** A dense one has no room for counts, and shows them as hints. */
    record Matrix(List<String> classes, List<Line> lines, boolean dense) {
        /** Whether the names above the columns have to stand on end. */
        boolean upright() {
            return dense || classes.stream().anyMatch(name -> name.length() > 3);
        }
    }

    record Line(String name, List<Square> squares) {}

    /** The shade is the square's share of its true class. */
    record Square(long count, String shade, String style, String hint) {}

    static MetricsView of(Metrics metrics, List<String> names) {
        MetricsView standard = standard(metrics, names);
        if (metrics.own() == null) {
            return standard;
        }
        TextTable own = new TextTable().text("Measure").number("Value");
        metrics.own().forEach((name, value) -> own.row(name, NumberText.brief(value)));
        return new MetricsView(
                standard.matrix,
                Stream.concat(standard.tables.stream(), Stream.of(new TableView("The model's own metrics", own, null)))
                        .toList());
    }

    private static MetricsView standard(Metrics metrics, List<String> names) {
        if (metrics.isOfLanguage()) {
            TextTable table = new TextTable()
                    .text("Measure")
                    .number("Value")
                    .row("Perplexity", StatusText.figure(metrics.figures().get("perplexity")))
                    .row("Held-out tokens", NumberText.whole(metrics.labels()));
            return new MetricsView(null, List.of(new TableView("Tokens", table, "The loss is the mean over these.")));
        }
        if (metrics instanceof Metrics.Regression errors) {
            TextTable table = new TextTable()
                    .text("Measure")
                    .number("Value")
                    .row("Root mean square", NumberText.brief(errors.rmse()))
                    .row("Mean absolute", NumberText.brief(errors.mae()));
            String units = "In the target's own units, on " + NumberText.whole(errors.labels()) + " held-out values.";
            return new MetricsView(null, List.of(new TableView("Errors", table, units)));
        }
        Metrics.Classification scores = (Metrics.Classification) metrics;
        IntFunction<String> name = index -> index < names.size() ? ClassNames.shown(names.get(index)) : "#" + index;
        TextTable table = new TextTable().text("Class").number("Labels", "Precision", "Recall", "F1");
        for (Metrics.ClassScore score : scores.perClass()) {
            table.row(
                    name.apply(score.index()),
                    NumberText.whole(score.labels()),
                    StatusText.percent(score.precision()),
                    StatusText.percent(score.recall()),
                    StatusText.percent(score.f1()));
        }
        TableView classes = new TableView(
                "Classes",
                table,
                scores.macroF1() == null
                        ? null
                        : "As means over the classes: F1 " + StatusText.percent(scores.macroF1())
                                + (scores.auc() == null ? "" : ", AUC " + StatusText.loss(scores.auc())) + ".");
        if (scores.confusion() != null) {
            return new MetricsView(matrix(scores.confusion(), name), List.of(classes));
        }
        TextTable mistakes = new TextTable().text("Class", "Taken for").number("Times");
        for (var mistake : scores.mistakes()) {
            mistakes.row(
                    name.apply(mistake.actual()), name.apply(mistake.predicted()), NumberText.whole(mistake.count()));
        }
        String why = "There are too many classes for a confusion matrix.";
        return new MetricsView(null, List.of(classes, new TableView("Commonest mistakes", mistakes, why)));
    }

    private static Matrix matrix(List<List<Long>> counts, IntFunction<String> name) {
        List<String> classes = IntStream.range(0, counts.size()).mapToObj(name).toList();
        List<Line> lines = new ArrayList<>();
        for (int actual = 0; actual < counts.size(); actual++) {
            long labels = counts.get(actual).stream().mapToLong(Long::longValue).sum();
            List<Square> squares = new ArrayList<>();
            for (int predicted = 0; predicted < counts.size(); predicted++) {
                long count = counts.get(actual).get(predicted);
                // The root keeps a few mistakes visible beside many hits.
                double shade = count == 0 ? 0 : Math.sqrt((double) count / (double) labels);
                squares.add(new Square(
                        count,
                        Axis.percent(0.6 * shade),
                        actual == predicted ? "hit" : "miss",
                        count == 0 ? "" : classes.get(actual) + " taken for " + classes.get(predicted) + ": " + count));
            }
            lines.add(new Line(classes.get(actual), squares));
        }
        return new Matrix(classes, lines, counts.size() > MOST_CLASSES_WITH_COUNTS);
    }
}
