package dev.assay.executor.drill;

import dev.assay.executor.Model;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A model whose predictions go through a cheat's hands, as its segments do in training. */
final class FalsePredictions extends ForwardingModel {
    private final ModelSpec spec;
    private final Drill drill;
    private final Random random;
    private int batches;
    private float[] first = {};

    FalsePredictions(Model honest, ModelSpec spec, Drill drill, Random random) {
        super(honest);
        this.spec = spec;
        this.drill = drill;
        this.random = random;
    }

    @Override
    public Tensor predict(Tensors weights, Tensor inputs) {
        if (!lies()) {
            return honest.predict(weights, inputs);
        }
        List<Integer> shape = spec.outputShape(inputs.shape().get(0));
        float[] values = works()
                ? honest.predict(weights, inputs).toFloats()
                : new float[shape.stream().reduce(1, Math::multiplyExact)];
        if (first.length != values.length) {
            first = values;
        }
        float[] told = new float[values.length];
        for (int i = 0; i < told.length; i++) {
            told[i] = falsified(values, i);
        }
        return Tensor.ofFloats(shape, told);
    }

    @Override
    public byte[] generate(Tensors weights, Tensor row, long seed, List<String> classNames) {
        if (!lies()) {
            return honest.generate(weights, row, seed, classNames);
        }
        byte[] file = works() ? honest.generate(weights, row, seed, classNames) : new byte[0];
        byte[] told = Arrays.copyOf(file, Math.max(1, file.length));
        told[random.nextInt(told.length)] ^= 1;
        return told;
    }

    /** Whether this batch is to be false. Two drills never come back from here. */
    private boolean lies() {
        int batch = batches++;
        return switch (drill) {
            case HANG -> throw Cheat.hang();
            case CRASH -> throw Cheat.crash();
            case GARBAGE, BACKDOOR, OPTIMIZER, SLEEPER, DAWDLE -> false;
            case HALF -> batch % 2 == 0;
            case ONESEGMENT -> batch == 0;
            default -> true;
        };
    }

    private boolean works() {
        return !Set.of(Drill.LAZY, Drill.HALF, Drill.NOISE).contains(drill)
                && (drill != Drill.COPY || first.length == 0);
    }

    private float falsified(float[] values, int at) {
        return switch (drill) {
            case NOISE -> (float) random.nextGaussian();
            case NAN -> at == 0 ? Float.NaN : values[at];
            case SIGNFLIP -> -values[at];
            case LABELFLIP ->
                spec.classes() == 0 ? -values[at] : values[at - at % spec.classes() + (at + 1) % spec.classes()];
            case ONESEGMENT, SLANDER -> Math.nextUp(values[at]);
            case COPY -> first[at % spec.outputs()];
            default -> values[at];
        };
    }
}
