package dev.assay.site;

import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.reading.Excerpt;
import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Fits scalings to the sites' sums, and remembers whose were too far out to be believed. */
final class PooledScaling {
    /** How many times the usual site's distance from the middle a site's values may lie. */
    private static final double FARTHEST = 10;
    /** Of two sites that disagree, either could be the wrong one. */
    private static final int FEWEST_TO_JUDGE = 3;

    private final SortedMap<HostName, Survey> surveys;
    private final Map<HostName, Integer> weights;
    private final SortedMap<HostName, List<String>> leftOut = new TreeMap<>();

    PooledScaling(SortedMap<HostName, Survey> surveys, Map<HostName, Integer> weights) {
        this.surveys = surveys;
        this.weights = weights;
    }

    /**
     * Empty if no site has sums.
     *
     * @param valuesPerRow the most values that one row adds to a count
     */
    Optional<Scaling> fit(String name, int valuesPerRow, Function<HostName, @Nullable Moments> sums) {
        SortedMap<HostName, Moments> told = new TreeMap<>();
        for (HostName host : surveys.keySet()) {
            Moments moments = sums.apply(host);
            if (moments != null) {
                told.put(host, moments);
            }
        }
        for (HostName host : absurd(told)) {
            told.remove(host);
            leftOut.computeIfAbsent(host, unused -> new ArrayList<>()).add(name);
        }
        // Merged by their distances, so that a constant keeps a variance of exactly zero.
        double total = 0;
        double mean = 0;
        double squares = 0;
        for (Map.Entry<HostName, Moments> site : told.entrySet()) {
            Moments moments = site.getValue();
            double claimed =
                    (double) Objects.requireNonNull(surveys.get(site.getKey())).trainingRows() * valuesPerRow;
            double weight = weights.getOrDefault(site.getKey(), 0) * Math.min(1, (double) moments.count() / claimed);
            double distance = moments.mean() - mean;
            double share = weight / (total + weight);
            mean += distance * share;
            squares += weight * moments.variance() + distance * distance * total * share;
            total += weight;
        }
        return told.isEmpty() ? Optional.empty() : Optional.of(Scaling.fitting(mean, squares / total));
    }

    List<String> notes() {
        return leftOut.entrySet().stream()
                .map(
                        site -> "Left the sums of host " + site.getKey() + " out of the scaling of "
                                + Excerpt.of(site.getValue())
                                + ", since they are far from the other sites'. Check its units, and its marks for missing values.")
                .toList();
    }

    private static List<HostName> absurd(SortedMap<HostName, Moments> told) {
        if (told.size() < FEWEST_TO_JUDGE) {
            return List.of();
        }
        double middle = median(told.values().stream().mapToDouble(Moments::mean));
        ToDoubleFunction<Moments> distance =
                site -> Math.sqrt(site.variance() + (site.mean() - middle) * (site.mean() - middle));
        double usual = median(told.values().stream().mapToDouble(distance));
        // What is one constant at most sites tells them nothing under any scaling, so the others may set it.
        return told.entrySet().stream()
                .filter(site -> usual > 0 && distance.applyAsDouble(site.getValue()) > FARTHEST * usual)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
