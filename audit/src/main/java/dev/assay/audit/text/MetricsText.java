package dev.assay.audit.text;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.status.Metrics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model's metrics in words, short enough for one screen. */
final class MetricsText {
    private static final int MOST_CLASSES = 12;
    private static final int MOST_MISTAKES = 5;

    private final Metrics.Classification metrics;
    private final List<String> names;

    private MetricsText(Metrics.Classification metrics, List<String> names) {
        this.metrics = metrics;
        this.names = names;
    }

    /** The lines under the summary's {@code metrics}. A class that has no name in the list goes by its index. */
    static List<String> lines(Metrics metrics, List<String> names) {
        Stream<String> own = Objects.requireNonNullElse(metrics.own(), Map.<String, Double>of()).entrySet().stream()
                .map(figure ->
                        String.format(Locale.ROOT, "%s %.6g", Text.harmless(figure.getKey()), figure.getValue()));
        return Stream.concat(standard(metrics, names).stream(), own).toList();
    }

    private static List<String> standard(Metrics metrics, List<String> names) {
        if (metrics.isOfLanguage()) {
            return List.of("perplexity " + StatusText.figure(metrics.figures().get("perplexity")) + " over "
                    + StatusText.count(metrics.labels(), "held-out token"));
        }
        if (metrics instanceof Metrics.Regression errors) {
            return List.of(String.format(
                    Locale.ROOT, "RMSE %.6g, MAE %.6g, in the target's units", errors.rmse(), errors.mae()));
        }
        return new MetricsText((Metrics.Classification) metrics, names).lines();
    }

    private List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("precision " + StatusText.percent(metrics.macroPrecision()) + ", recall "
                + StatusText.percent(metrics.macroRecall())
                + (metrics.macroF1() == null ? "" : ", F1 " + StatusText.percent(metrics.macroF1()))
                + (metrics.auc() == null ? "" : ", AUC " + StatusText.loss(metrics.auc()))
                + ", as means over the classes");
        List<List<Long>> matrix = metrics.confusion();
        if (matrix != null && matrix.size() <= MOST_CLASSES) {
            lines.addAll(withMatrix(matrix).lines());
        } else {
            lines.addAll(weakest().lines());
            metrics.mistakes().stream()
                    .limit(MOST_MISTAKES)
                    .forEach(mistake -> lines.add(name(mistake.actual()) + " is taken for " + name(mistake.predicted())
                            + " " + StatusText.count(mistake.count(), "time")));
        }
        return lines;
    }

    private TextTable withMatrix(List<List<Long>> matrix) {
        TextTable table = new TextTable().text("class").number("labels", "precision", "recall", "taken for");
        IntStream.range(0, matrix.size()).forEach(index -> table.number("#" + index));
        for (Metrics.ClassScore score : metrics.perClass()) {
            table.row(Streams.concat(cells(score), Stream.of(""), matrix.get(score.index()).stream())
                    .toArray());
        }
        return table;
    }

    private TextTable weakest() {
        TextTable table = new TextTable().text("weakest classes").number("labels", "precision", "recall");
        metrics.perClass().stream()
                .filter(score -> score.labels() > 0)
                .sorted(Comparator.comparingDouble(score -> requireNonNull(score.recall())))
                .limit(MOST_MISTAKES)
                .forEach(score -> table.row(cells(score).toArray()));
        return table;
    }

    private Stream<Object> cells(Metrics.ClassScore score) {
        return Stream.of(name(score.index()), score.labels(), share(score.precision()), share(score.recall()));
    }

    private String name(int index) {
        return "#" + index + (index < names.size() ? " " + ClassNames.shown(names.get(index)) : "");
    }

    private static String share(@Nullable Double share) {
        return share == null ? "-" : StatusText.percent(share);
    }
}
