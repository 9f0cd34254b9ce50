package com.example.linear;

import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** One matrix, with a row for each class and the bias in its last column. It keeps nothing from call to call. */
final class LinearModel implements Model {
    private static final String NAME = "weight";
    // Under these names, sampled verification can measure the steps that the state would cause.
    private static final String VELOCITY = NAME + ".momentum_buffer";
    private static final String ANCHOR = NAME + ".anchor";

    private final ModelSpec spec;
    private final int inputs;
    private final List<Integer> shape;

    LinearModel(ModelSpec spec) {
        this.spec = spec;
        this.inputs = inputs(spec);
        this.shape = List.of(spec.classes(), inputs + 1);
    }

    static int inputs(ModelSpec spec) {
        return spec.inputShape().stream().reduce(1, Math::multiplyExact);
    }

    @Override
    public Tensors initialWeights(long seed) {
        Random random = new Random(seed);
        float[] weights = zeros();
        for (int i = 0; i < weights.length; i++) {
            weights[i] = (random.nextFloat() - 0.5f) / inputs;
        }
        return named(weights);
    }

    @Override
    public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
        float[] weights = values(start.weights());
        Tensors state = optimizerState(start);
        float[] velocity = state.get(VELOCITY).toFloats();
        float[] anchor = state.byName().containsKey(ANCHOR) ? state.get(ANCHOR).toFloats() : zeros();
        if (!steps.hasNext()) {
            return start;
        }
        Optimizer sgd = spec.optimizer();
        steps.forEachRemaining(step -> {
            double[] gradient = gradient(weights, step.batch());
            double norm = Math.sqrt(Arrays.stream(gradient).reduce(0, (sum, value) -> sum + value * value));
            double clipping = sgd.clipNorm() > 0 ? Math.min(1, sgd.clipNorm() / (norm + 1e-6)) : 1;
            for (int i = 0; i < weights.length; i++) {
                double pull = sgd.proximal() * (weights[i] - anchor[i]) + sgd.weightDecay() * weights[i];
                velocity[i] = (float) (sgd.momentum() * velocity[i] + clipping * gradient[i] + pull);
                weights[i] -= (float) (step.learningRate() * velocity[i]);
            }
        });
        Map<String, Tensor> reached = new HashMap<>(state.byName());
        reached.put(VELOCITY, Tensor.ofFloats(shape, velocity));
        return new Checkpoint(named(weights), new Tensors(reached));
    }

    @Override
    public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
        float[] matrix = values(weights);
        Evaluation total = Evaluation.NONE;
        while (batches.hasNext()) {
            Batch batch = batches.next();
            float[] scores = scores(matrix, rows(batch.inputs()));
            long[] labels = labels(batch);
            for (int row = 0; row < labels.length; row++) {
                double[] odds = probabilities(scores, row);
                double own = odds[(int) labels[row]];
                boolean best = Arrays.stream(odds).allMatch(other -> other <= own);
                total = total.plus(new Evaluation(1, best ? 1 : 0, -StrictMath.log(own)));
            }
        }
        return total;
    }

    @Override
    public Tensor predict(Tensors weights, Tensor batch) {
        float[] scores = scores(values(weights), rows(batch));
        return Tensor.ofFloats(List.of(batch.shape().get(0), spec.classes()), scores);
    }

    @Override
    public void close() {}

    /** A round starts with no state. The velocity is then zero, and the weights are their own anchor. */
    private Tensors optimizerState(Checkpoint start) {
        Tensor still = Tensor.ofFloats(shape, zeros());
        Tensors fresh = new Tensors(
                spec.optimizer().proximal() == 0
                        ? Map.of(VELOCITY, still)
                        : Map.of(VELOCITY, still, ANCHOR, start.weights().get(NAME)));
        if (start.optimizer().byName().isEmpty()) {
            return fresh;
        }
        if (!start.optimizer().hasLayoutOf(fresh)) {
            throw new ModelException("The optimizer's state is not " + fresh.byName() + ".");
        }
        return start.optimizer();
    }

    private double[] gradient(float[] weights, Batch batch) {
        float[] rows = rows(batch.inputs());
        long[] labels = labels(batch);
        float[] scores = scores(weights, rows);
        double[] gradient = new double[weights.length];
        for (int row = 0; row < labels.length; row++) {
            double[] errors = probabilities(scores, row);
            errors[(int) labels[row]] -= 1;
            for (int i = 0; i < gradient.length; i++) {
                gradient[i] += errors[i / (inputs + 1)] * input(rows, row, i % (inputs + 1)) / labels.length;
            }
        }
        return gradient;
    }

    private float[] scores(float[] weights, float[] rows) {
        float[] scores = new float[rows.length / inputs * spec.classes()];
        for (int row = 0; row < rows.length / inputs; row++) {
            for (int i = 0; i < weights.length; i++) {
                scores[row * spec.classes() + i / (inputs + 1)] += weights[i] * input(rows, row, i % (inputs + 1));
            }
        }
        return scores;
    }

    private float input(float[] rows, int row, int column) {
        return column == inputs ? 1 : rows[row * inputs + column];
    }

    /** With StrictMath, since Math.exp may round differently on another machine. */
    private double[] probabilities(float[] scores, int row) {
        double[] own = IntStream.range(0, spec.classes())
                .mapToDouble(i -> scores[row * spec.classes() + i])
                .toArray();
        double largest = Arrays.stream(own).max().orElseThrow();
        double[] powers =
                Arrays.stream(own).map(score -> StrictMath.exp(score - largest)).toArray();
        double total = Arrays.stream(powers).reduce(0, Double::sum);
        return Arrays.stream(powers).map(power -> power / total).toArray();
    }

    private float[] zeros() {
        return new float[spec.classes() * (inputs + 1)];
    }

    private Tensors named(float[] values) {
        return new Tensors(Map.of(NAME, Tensor.ofFloats(shape, values)));
    }

    private float[] values(Tensors state) {
        if (!state.hasLayoutOf(named(zeros()))) {
            throw new ModelException("The state is not one F32 tensor named " + NAME + " of the shape " + shape + ".");
        }
        return state.get(NAME).toFloats();
    }

    private float[] rows(Tensor batch) {
        if (batch.type() != DataType.F32
                || !batch.shape().stream().skip(1).toList().equals(spec.inputShape())) {
            throw new ModelException(
                    "The inputs are " + batch + ", but the model takes rows of " + spec.inputShape() + ".");
        }
        return batch.toFloats();
    }

    private long[] labels(Batch batch) {
        Tensor labels = batch.labels();
        if (labels.type() != DataType.I64
                || labels.elements() != batch.rows()
                || Arrays.stream(labels.toLongs()).anyMatch(label -> label < 0 || label >= spec.classes())) {
            throw new ModelException("Each row needs one label below " + spec.classes() + ".");
        }
        return labels.toLongs();
    }
}
