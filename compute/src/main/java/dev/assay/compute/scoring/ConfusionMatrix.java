package dev.assay.compute.scoring;

import dev.assay.workflow.status.Metrics;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts which class is taken for which. It holds only the cells that are hit, so any number of classes fits. */
final class ConfusionMatrix {
    // The result has to fit in one payload beside every round's line. These come to 150 kB at most.
    private static final int LARGEST_MATRIX = 100;
    private static final int MOST_CLASS_SCORES = 1_000;
    private static final int MOST_MISTAKES = 20;

    private final long[] actual;
    private final long[] predicted;
    private final Map<Cell, Long> cells = new HashMap<>();

    private record Cell(int actual, int predicted) {}

    ConfusionMatrix(int classes) {
        this.actual = new long[classes];
        this.predicted = new long[classes];
    }

    /** Takes a score for each class at each label. The first of the highest is the prediction. */
    void add(float[] scores, long[] labels) {
        int classes = actual.length;
        for (int label = 0; label < labels.length; label++) {
            int best = 0;
            for (int index = 1; index < classes; index++) {
                if (scores[label * classes + index] > scores[label * classes + best]) {
                    best = index;
                }
            }
            int truth = (int) labels[label];
            actual[truth]++;
            predicted[best]++;
            cells.merge(new Cell(truth, best), 1L, Long::sum);
        }
    }

    Metrics.Classification metrics(@Nullable Double auc, @Nullable Double perplexity) {
        long labels = Arrays.stream(actual).sum();
        return new Metrics.Classification(
                labels,
                (double) classes().mapToLong(index -> count(index, index)).sum() / labels,
                macro(index -> hitRate(index, predicted)),
                macro(index -> hitRate(index, actual)),
                classes()
                        .boxed()
                        .sorted(Comparator.comparingLong(index -> -actual[index]))
                        .limit(MOST_CLASS_SCORES)
                        .sorted()
                        .map(index -> new Metrics.ClassScore(
                                index, actual[index], hitRate(index, predicted), hitRate(index, actual), f1(index)))
                        .toList(),
                actual.length > LARGEST_MATRIX
                        ? null
                        : classes().mapToObj(this::row).toList(),
                mistakes(),
                macro(this::f1),
                auc,
                perplexity,
                null);
    }

    private List<Long> row(int truth) {
        return classes().mapToObj(guess -> count(truth, guess)).toList();
    }

    private List<Metrics.Mistake> mistakes() {
        return cells.entrySet().stream()
                .map(cell -> new Metrics.Mistake(cell.getKey().actual, cell.getKey().predicted, cell.getValue()))
                .filter(mistake -> mistake.actual() != mistake.predicted())
                .sorted(Comparator.comparingLong(Metrics.Mistake::count)
                        .reversed()
                        .thenComparingInt(Metrics.Mistake::actual)
                        .thenComparingInt(Metrics.Mistake::predicted))
                .limit(MOST_MISTAKES)
                .toList();
    }

    private @Nullable Double f1(int index) {
        long both = actual[index] + predicted[index];
        return both == 0 ? null : 2.0 * (double) count(index, index) / (double) both;
    }

    private double macro(IntFunction<@Nullable Double> figure) {
        return classes()
                .filter(index -> actual[index] > 0 || predicted[index] > 0)
                .mapToDouble(index -> Objects.requireNonNullElse(figure.apply(index), 0.0))
                .average()
                .orElse(0);
    }

    private @Nullable Double hitRate(int index, long[] totals) {
        return totals[index] == 0 ? null : (double) count(index, index) / totals[index];
    }

    private long count(int truth, int guess) {
        return cells.getOrDefault(new Cell(truth, guess), 0L);
    }

    private IntStream classes() {
        return IntStream.range(0, actual.length);
    }
}
