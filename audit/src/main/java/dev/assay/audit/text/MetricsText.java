package dev.assay.audit.text;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.assay.workflow.status.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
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
        if (metrics instanceof Metrics.Regression errors) {
            return List.of(String.format(
                    Locale.ROOT, "RMSE %.6g, MAE %.6g, in the target's units", errors.rmse(), errors.mae()));
        }
        return new MetricsText((Metrics.Classification) metrics, names).lines();
    }

    private List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("precision " + StatusText.percent(metrics.macroPrecision()) + ", recall "
                + StatusText.percent(metrics.macroRecall()) + ", as means over the classes");
        List<List<Long>> matrix = metrics.confusion();
        if (matrix != null && matrix.size() <= MOST_CLASSES) {
            lines.addAll(aligned(withMatrix(matrix)));
        } else {
            lines.addAll(aligned(weakest()));
            metrics.mistakes().stream()
                    .limit(MOST_MISTAKES)
                    .forEach(mistake -> lines.add(name(mistake.actual()) + " is taken for " + name(mistake.predicted())
                            + " " + StatusText.count(mistake.count(), "time")));
        }
        return lines;
    }

    private List<List<String>> withMatrix(List<List<Long>> matrix) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(Stream.concat(
                        Stream.of("class", "labels", "precision", "recall", "taken for"),
                        IntStream.range(0, matrix.size()).mapToObj(index -> "#" + index))
                .toList());
        for (Metrics.ClassScore score : metrics.perClass()) {
            List<String> row = new ArrayList<>(cells(score));
            row.add("");
            matrix.get(score.index()).forEach(count -> row.add(count.toString()));
            rows.add(row);
        }
        return rows;
    }

    private List<List<String>> weakest() {
        return Stream.concat(
                        Stream.of(List.of("weakest classes", "labels", "precision", "recall")),
                        metrics.perClass().stream()
                                .filter(score -> score.labels() > 0)
                                .sorted(Comparator.comparingDouble(score -> requireNonNull(score.recall())))
                                .limit(MOST_MISTAKES)
                                .map(this::cells))
                .toList();
    }

    private List<String> cells(Metrics.ClassScore score) {
        return List.of(
                name(score.index()), Long.toString(score.labels()), share(score.precision()), share(score.recall()));
    }

    private String name(int index) {
        return "#" + index + (index < names.size() ? " " + ClassNames.shown(names.get(index)) : "");
    }

    private static String share(@Nullable Double share) {
        return share == null ? "-" : StatusText.percent(share);
    }

    /** Names to the left, numbers to the right. */
    private static List<String> aligned(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> column == 0
                                ? Strings.padEnd(row.get(column), widths[column], ' ')
                                : Strings.padStart(row.get(column), widths[column], ' '))
                        .collect(Collectors.joining("  ")))
                .toList();
    }
}
