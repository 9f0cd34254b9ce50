package dev.assay.compute.aggregation;

import com.google.common.collect.Lists;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.workflow.spec.Aggregate;
import dev.assay.workflow.spec.JobSpec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a round's weights from its updates, which come in shard order so that every machine sums them alike. */
public final class Merger {
    // The bits of a large job depend on it.
    private static final int UPDATES_IN_A_PARTIAL_MEAN = 32;

    private Merger() {}

    /**
     * Returns the next weights, with the outer optimizer's state if there is one.
     *
     * @param start the round's weights, and the state that came with them
     */
    public static Checkpoint merge(Aggregate rule, Set<String> buffers, Checkpoint start, List<Update> updates) {
        int count = updates.size();
        return switch (rule.type()) {
            case MEAN -> Checkpoint.fresh(mean(updates));
            case MEDIAN -> Checkpoint.fresh(trimmedMean(updates, count));
            // Rounded down, a few updates would have none trimmed, and the rule would not be robust.
            case TRIMMED_MEAN ->
                Checkpoint.fresh(trimmedMean(updates, Math.max(1, (int) (rule.trim() * count + 1e-9))));
            case KRUM -> Checkpoint.fresh(mean(Krum.select(updates, parameters(start.weights(), buffers), rule)));
            case NESTEROV, ADAM ->
                OuterOptimizer.step(rule, parameters(start.weights(), buffers), start, mean(updates));
        };
    }

    /**
     * Weighted by rows. Of many updates it is the mean of partial means, each of so many neighbours, so the list may load
     * an update when it is asked for it.
     */
    public static Tensors mean(List<Update> updates) {
        if (updates.size() <= JobSpec.MOST_UNGROUPED_SHARDS) {
            return flatMean(updates);
        }
        return flatMean(Lists.partition(updates, UPDATES_IN_A_PARTIAL_MEAN).stream()
                .map(List::copyOf)
                .map(part -> new Update(
                        flatMean(part), part.stream().mapToInt(Update::rows).sum()))
                .toList());
    }

    private static Tensors flatMean(List<Update> updates) {
        double total = (double) updates.stream().mapToLong(Update::rows).sum();
        return combine(updates, (blocks, count) -> {
            double[] sum = blocks[0];
            double first = updates.get(0).rows();
            for (int i = 0; i < count; i++) {
                sum[i] *= first;
            }
            for (int index = 1; index < blocks.length; index++) {
                double rows = updates.get(index).rows();
                double[] block = blocks[index];
                for (int i = 0; i < count; i++) {
                    sum[i] += rows * block[i];
                }
            }
            for (int i = 0; i < count; i++) {
                sum[i] /= total;
            }
        });
    }

    static List<String> parameters(Tensors weights, Set<String> buffers) {
        return weights.byName().keySet().stream()
                .filter(name -> weights.get(name).type() == DataType.F32 && !buffers.contains(name))
                .toList();
    }

    /** For each value, drops so many at each end, but never the median. Rows do not count: a site could claim any. */
    private static Tensors trimmedMean(List<Update> updates, int trimmed) {
        int from = Math.min(trimmed, (updates.size() - 1) / 2);
        int to = updates.size() - from;
        double[] values = new double[updates.size()];
        return combine(updates, (blocks, count) -> {
            for (int i = 0; i < count; i++) {
                for (int index = 0; index < values.length; index++) {
                    values[index] = blocks[index][i];
                }
                Arrays.sort(values);
                double sum = values[from];
                for (int index = from + 1; index < to; index++) {
                    sum += values[index];
                }
                blocks[0][i] = sum / (to - from);
            }
        });
    }

    private static Tensors combine(List<Update> updates, Blocks.Visitor rule) {
        Map<String, Tensor> merged = new HashMap<>();
        for (String name : updates.get(0).weights().byName().keySet()) {
            merged.put(name, Blocks.map(Update.tensors(updates, name), rule));
        }
        return new Tensors(merged);
    }
}
