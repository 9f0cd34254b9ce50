package dev.assay.executor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to train.
 *
 * @param definition the job file's {@code model} without its {@code executor} key, as maps, lists, strings, numbers
 *     and booleans
 * @param inputShape the shape of one row: {@code [1, 28, 28]} for a grey image, {@code [64]} for a table
 * @param tokens 0 where inputs are {@code F32}; otherwise they are {@code I64}, and each is below this number
 * @param labelShape the shape of one row's labels: {@code []} for one label, {@code [64]} for one at each position
 * @param classes 0 for regression, where labels are {@code F32}; otherwise they are {@code I64}, each below this number
 * @param records missing where each row is a tensor. For records, {@code inputShape} is a row's mean length in bytes.
 * @param exact the version of exact arithmetic to compute in; missing for the machine's native arithmetic
 * @param trialRows given for a model that fails on a few rows of any numbers. It is tried on this many, the job's own,
 *     and its made-up numbers are never negative.
 * @param classWeights by which each label's training loss is multiplied before the mean is taken; missing for none
 */
public record ModelSpec(
        Map<String, Object> definition,
        List<Integer> inputShape,
        int tokens,
        List<Integer> labelShape,
        int classes,
        Optimizer optimizer,
        @Nullable Records records,
        @Nullable Integer exact,
        @Nullable Integer trialRows,
        @Nullable List<Double> classWeights) {

    /** In native arithmetic. */
    public ModelSpec(
            Map<String, Object> definition,
            List<Integer> inputShape,
            int tokens,
            List<Integer> labelShape,
            int classes,
            Optimizer optimizer,
            @Nullable Records records) {
        this(definition, inputShape, tokens, labelShape, classes, optimizer, records, null, null, null);
    }

    /** For rows that are tensors. */
    public ModelSpec(
            Map<String, Object> definition,
            List<Integer> inputShape,
            int tokens,
            List<Integer> labelShape,
            int classes,
            Optimizer optimizer) {
        this(definition, inputShape, tokens, labelShape, classes, optimizer, null);
    }

    /** For rows of real numbers with one label each. */
    public ModelSpec(Map<String, Object> definition, List<Integer> inputShape, int classes, Optimizer optimizer) {
        this(definition, inputShape, 0, List.of(), classes, optimizer);
    }

    public ModelSpec withDefinition(Map<String, Object> other) {
        return new ModelSpec(
                other, inputShape, tokens, labelShape, classes, optimizer, records, exact, trialRows, classWeights);
    }

    public ModelSpec withExact(@Nullable Integer version) {
        return new ModelSpec(
                definition,
                inputShape,
                tokens,
                labelShape,
                classes,
                optimizer,
                records,
                version,
                trialRows,
                classWeights);
    }

    public ModelSpec withTrialRows(int rows) {
        return new ModelSpec(
                definition, inputShape, tokens, labelShape, classes, optimizer, records, exact, rows, classWeights);
    }

    public ModelSpec withClassWeights(@Nullable List<Double> weights) {
        return new ModelSpec(
                definition, inputShape, tokens, labelShape, classes, optimizer, records, exact, trialRows, weights);
    }

    /** How many numbers a model gives for each label: a score for each class, or the one value of a regression. */
    public int outputs() {
        return Math.max(1, classes);
    }

    /** The shape of what {@link Model#predict} gives for so many rows. */
    public List<Integer> outputShape(int rows) {
        return Stream.concat(shape(rows, labelShape).stream(), Stream.of(outputs()))
                .toList();
    }

    /** Returns the number of rows, or throws {@link ModelException} for inputs that the model does not take. */
    public int requireInputs(Tensor inputs) {
        int rows = inputs.shape().isEmpty() ? 0 : inputs.shape().get(0);
        if (records != null && inputs.type() == DataType.I64 && inputs.shape().size() == 2) {
            return rows;
        }
        if (records != null || inputs.type() != type(tokens) || !inputs.shape().equals(shape(rows, inputShape))) {
            throw new ModelException("The inputs are " + inputs + ", but the model takes " + type(tokens) + " rows of "
                    + inputShape + ".");
        }
        requireBelow(inputs, tokens, "An input", "tokens");
        return rows;
    }

    /** As {@link #requireInputs}, and for the labels too. */
    public int requireBatch(Batch batch) {
        List<Integer> shape = shape(requireInputs(batch.inputs()), labelShape);
        Tensor labels = batch.labels();
        if (labels.type() != type(classes) || !labels.shape().equals(shape)) {
            throw new ModelException(
                    "The labels are " + labels + ", but the inputs need " + type(classes) + shape + ".");
        }
        requireBelow(labels, classes, "A label", "classes");
        return batch.rows();
    }

    /** Throws {@link ModelException} for a step that the model cannot take. */
    public void requireStep(Step step) {
        if (requireBatch(step.batch()) == 0 || step.index() < 0) {
            throw new ModelException("A step needs an index from 0 and at least one row, but step " + step.index()
                    + " has " + step.batch().rows() + ".");
        }
    }

    /** A batch of this shape that depends on the generator alone, for trying a model without data. */
    public Batch madeUpBatch(int rows, Random random) {
        Tensor inputs = records == null ? madeUp(rows, inputShape, tokens, random) : Records.madeUp(rows, random);
        return new Batch(inputs, madeUp(rows, labelShape, classes, random));
    }

    /** Whole numbers below the bound or, where it is 0, real numbers from -1 or from 0 to 1. */
    private Tensor madeUp(int rows, List<Integer> rowShape, int bound, Random random) {
        List<Integer> shape = shape(rows, rowShape);
        int elements = shape.stream().reduce(1, Math::multiplyExact);
        if (bound > 0) {
            long[] values = new long[elements];
            Arrays.setAll(values, i -> random.nextInt(bound));
            return Tensor.ofLongs(shape, values);
        }
        float[] values = new float[elements];
        for (int i = 0; i < elements; i++) {
            values[i] = trialRows == null ? 2 * random.nextFloat() - 1 : random.nextFloat();
        }
        return Tensor.ofFloats(shape, values);
    }

    /** On a GPU an index out of range would wreck the process. */
    private static void requireBelow(Tensor indices, int bound, String one, String all) {
        for (long index : bound == 0 ? new long[0] : indices.toLongs()) {
            if (index < 0 || index >= bound) {
                throw new ModelException(one + " is none of the model's " + bound + " " + all + ".");
            }
        }
    }

    private static DataType type(int bound) {
        return bound == 0 ? DataType.F32 : DataType.I64;
    }

    private static List<Integer> shape(int rows, List<Integer> rowShape) {
        List<Integer> shape = new ArrayList<>(rowShape);
        shape.add(0, rows);
        return shape;
    }
}
