package dev.assay.workflow.sweep;

import java.util.List;
import java.util.Map;

/** Which jobs of a sweep are not worth their remaining rounds. */
public final class MedianRule {
    // One job against one other says too little.
    private static final int FEWEST_TO_COMPARE = 3;

    private MedianRule() {}

    /** Those whose rank is worse than the median of all that are known. The better half is never among them. */
    public static List<String> worse(Map<String, Double> ranks, int jobs) {
        double[] sorted = ranks.values().stream()
                .mapToDouble(Double::doubleValue)
                .sorted()
                .toArray();
        if (sorted.length < Math.min(FEWEST_TO_COMPARE, jobs)) {
            return List.of();
        }
        return ranks.entrySet().stream()
                .filter(job -> job.getValue() > sorted[(sorted.length - 1) / 2])
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
