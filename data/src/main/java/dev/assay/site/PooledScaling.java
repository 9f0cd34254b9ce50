package dev.assay.site;

import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import dev.assay.dataset.encoding.Scaling;
import dev.assay.dataset.files.Excerpt;
import dev.assay.workflow.message.HostName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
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
    <S> Optional<Scaling> fit(
            String name, int valuesPerRow, Map<HostName, S> sites, Function<S, @Nullable Moments> sums) {
        SortedMap<HostName, Moments> told = new TreeMap<>();
        sites.forEach((host, site) -> told.compute(host, (same, none) -> sums.apply(site)));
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
        List<String> notes = new ArrayList<>();
        leftOut.forEach(
                (host, names) -> notes.add(
                        "Left the sums of host " + host + " out of the scaling of " + Excerpt.of(names)
                                + ", since they are far from the other sites'. Check its units, and its marks for missing values."));
        return notes;
    }

    private static List<HostName> absurd(SortedMap<HostName, Moments> told) {
        if (told.size() < FEWEST_TO_JUDGE) {
            return List.of();
        }
        double middle = Quantiles.median()
                .compute(told.values().stream().mapToDouble(Moments::mean).toArray());
        Map<HostName, Double> distances = Maps.transformValues(
                told, site -> Math.sqrt(site.variance() + (site.mean() - middle) * (site.mean() - middle)));
        double usual = Quantiles.median().compute(distances.values());
        // What is one constant at most sites tells them nothing under any scaling, so the others may set it.
        return List.copyOf(Maps.filterValues(distances, distance -> usual > 0 && distance > FARTHEST * usual)
                .keySet());
    }
}
