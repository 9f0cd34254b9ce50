package dev.assay.executor;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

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

    /** How many numbers a model gives for each label: a score for each class, or the one value of a regression. */
    public int outputs() {
        return Math.max(1, classes);
    }

    /** A batch of this shape that depends on the generator alone, for trying a model without data. */
    public Batch madeUpBatch(int rows, Random random) {
        return new Batch(madeUp(rows, inputShape, tokens, random), madeUp(rows, labelShape, classes, random));
    }

    /** Whole numbers below the bound or, where it is 0, real numbers from -1 to 1. */
    private static Tensor madeUp(int rows, List<Integer> rowShape, int bound, Random random) {
        List<Integer> shape = Stream.concat(Stream.of(rows), rowShape.stream()).toList();
        int elements = shape.stream().reduce(1, Math::multiplyExact);
        if (bound > 0) {
            long[] values = new long[elements];
            Arrays.setAll(values, i -> random.nextInt(bound));
            return Tensor.ofLongs(shape, values);
        }
        float[] values = new float[elements];
        for (int i = 0; i < elements; i++) {
            values[i] = 2 * random.nextFloat() - 1;
        }
        return Tensor.ofFloats(shape, values);
    }
}
