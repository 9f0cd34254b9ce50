package dev.assay.executor;

import java.util.List;
import java.util.Map;

/**
 * What to train.
 *
 * @param definition the job file's {@code model} without its {@code executor} key, as maps, lists, strings, numbers
 *     and booleans
 * @param inputShape the shape of one row: {@code [1, 28, 28]} for a grey image, {@code [64]} for a table
 * @param tokens 0 where inputs are {@code F32}; otherwise they are {@code I64}, and each is below this number
 * @param labelShape the shape of one row's labels: {@code []} for one label, {@code [64]} for one at each position
 * @param classes 0 for regression, where labels are {@code F32}; otherwise they are {@code I64}, each below this number
 */
public record ModelSpec(
        Map<String, Object> definition,
        List<Integer> inputShape,
        int tokens,
        List<Integer> labelShape,
        int classes,
        Optimizer optimizer) {
    /** For rows of real numbers with one label each. */
    public ModelSpec(Map<String, Object> definition, List<Integer> inputShape, int classes, Optimizer optimizer) {
        this(definition, inputShape, 0, List.of(), classes, optimizer);
    }
}
