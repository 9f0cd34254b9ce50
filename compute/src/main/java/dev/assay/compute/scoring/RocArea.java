package dev.assay.compute.scoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The area under the ROC curve: how often a label of a class outscores one of another, with half for a tie. */
final class RocArea {
    // Every score is kept until the end.
    private static final int MOST_SCORES = 1 << 24;
    private static final int MOST_CLASSES = 100;

    private final int classes;
    private final List<float[]> odds = new ArrayList<>();
    private final List<long[]> labels = new ArrayList<>();
    private long scores;

    RocArea(int classes) {
        this.classes = classes;
    }

    /** As {@link ConfusionMatrix#add}. */
    void add(float[] outputs, long[] truths) {
        scores += outputs.length;
        if (isTooLarge()) {
            odds.clear();
            labels.clear();
            return;
        }
        float[] logOdds = new float[outputs.length];
        for (int first = 0; first < outputs.length; first += classes) {
            putLogOdds(outputs, first, logOdds);
        }
        odds.add(logOdds);
        labels.add(truths);
    }

    /** The mean over the classes that occur, each against the rest. Missing with one class, or a score that is NaN. */
    @Nullable
    Double mean() {
        if (isTooLarge()) {
            return null;
        }
        double[] areas = IntStream.range(0, classes)
                .mapToObj(this::area)
                .flatMapToDouble(OptionalDouble::stream)
                .toArray();
        double mean = Arrays.stream(areas).average().orElse(Double.NaN);
        return Double.isNaN(mean) ? null : mean;
    }

    private boolean isTooLarge() {
        return classes > MOST_CLASSES || scores > MOST_SCORES;
    }

    /** They rank as the probabilities do, which near 1 would round to the same number. */
    private void putLogOdds(float[] outputs, int first, float[] logOdds) {
        int best = first;
        for (int i = first; i < first + classes; i++) {
            best = outputs[i] > outputs[best] ? i : best;
        }
        double[] weights = new double[classes];
        double others = 0;
        for (int i = first; i < first + classes; i++) {
            weights[i - first] = StrictMath.exp((double) outputs[i] - outputs[best]);
            others += i == best ? 0 : weights[i - first];
        }
        for (int i = first; i < first + classes; i++) {
            double rest = i == best ? others : 1 + (others - weights[i - first]);
            logOdds[i] = (float) ((double) outputs[i] - outputs[best] - StrictMath.log(rest) + 0.0);
        }
    }

    private OptionalDouble area(int index) {
        double[] own = sorted(index, true);
        double[] rest = sorted(index, false);
        if (own.length == 0 || rest.length == 0) {
            return OptionalDouble.empty();
        }
        if (Double.isNaN(own[own.length - 1]) || Double.isNaN(rest[rest.length - 1])) {
            return OptionalDouble.of(Double.NaN);
        }
        long halves = 0;
        int below = 0;
        int notAbove = 0;
        for (double score : own) {
            while (below < rest.length && rest[below] < score) {
                below++;
            }
            while (notAbove < rest.length && rest[notAbove] <= score) {
                notAbove++;
            }
            halves += (long) below + notAbove;
        }
        return OptionalDouble.of((double) halves / (2.0 * own.length * rest.length));
    }

    /** A class's scores at its own labels, or at all others. */
    private double[] sorted(int index, boolean own) {
        DoubleStream.Builder found = DoubleStream.builder();
        for (int batch = 0; batch < odds.size(); batch++) {
            long[] truths = labels.get(batch);
            for (int label = 0; label < truths.length; label++) {
                if ((truths[label] == index) == own) {
                    found.add(odds.get(batch)[label * classes + index]);
                }
            }
        }
        return found.build().sorted().toArray();
    }
}
