package dev.assay.compute.aggregation;

import dev.assay.workflow.spec.Aggregate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Picks the updates that lie closest to their neighbours (Blanchard et al., 2017). Of equals, the first win. */
final class Krum {
    private Krum() {}

    /** The chosen ones, in their given order. */
    static List<Update> select(List<Update> updates, List<String> parameters, Aggregate rule) {
        int count = updates.size();
        // A round from which sites are missing may have fewer updates than the job was planned for.
        int faulty = Math.min(Objects.requireNonNullElse(rule.faulty(), count), Math.max(0, (count - 3) / 2));
        int neighbours = Math.max(0, count - faulty - 2);
        double[][] distances = squaredDistances(updates, parameters);
        double[] scores = new double[count];
        for (int index = 0; index < count; index++) {
            Arrays.sort(distances[index]);
            // The nearest is the update itself.
            for (int rank = 1; rank <= neighbours; rank++) {
                scores[index] += distances[index][rank];
            }
        }
        return IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> scores[index]))
                .limit(rule.keep())
                .sorted()
                .map(updates::get)
                .toList();
    }

    private static double[][] squaredDistances(List<Update> updates, List<String> parameters) {
        double[][] distances = new double[updates.size()][updates.size()];
        for (String name : parameters) {
            Blocks.forEach(Update.tensors(updates, name), (blocks, count) -> {
                for (int one = 0; one < blocks.length; one++) {
                    for (int other = 0; other < one; other++) {
                        distances[one][other] += squaredDistance(blocks[one], blocks[other], count);
                        distances[other][one] = distances[one][other];
                    }
                }
            });
        }
        return distances;
    }

    private static double squaredDistance(double[] one, double[] other, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            sum += (one[i] - other[i]) * (one[i] - other[i]);
        }
        return sum;
    }
}
