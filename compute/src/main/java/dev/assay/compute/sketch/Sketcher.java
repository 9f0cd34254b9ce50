package dev.assay.compute.sketch;

import dev.assay.crypto.Sha256;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.DataType;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Tensor;
import dev.assay.workflow.verification.SegmentSizes;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.nio.FloatBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Sketches the checkpoints of one shard-round. Trainer, verifier and owner all go through here, and get the same bits. */
public final class Sketcher {
    private static final double NEGLIGIBLE = 1e-6;

    private final ShardRound work;
    private final Optimizer optimizer;
    private final Projection projection;

    public Sketcher(ShardRound work, Sha256 seed) {
        this.work = work;
        this.optimizer = work.recipe().model().optimizer();
        this.projection = new Projection(seed);
    }

    /** At the last boundary the optimizer's state counts only if the job keeps it. */
    public Sketch sketch(int boundary, Checkpoint state) {
        Map<Sketch.Part, double[]> sums = new EnumMap<>(Sketch.Part.class);
        Function<Sketch.Part, double[]> into =
                part -> sums.computeIfAbsent(part, unused -> new double[Projection.SIZE]);
        Map<String, Tensor> left = new HashMap<>(
                boundary == work.segments() && !work.keepsState()
                        ? Map.of()
                        : state.optimizer().byName());
        int taken = work.optimizerSteps(work.stepsBefore(boundary));
        double reach = left.isEmpty() ? 0 : reach(work.stepsBefore(boundary));
        state.weights()
                .byName()
                .forEach((name, weight) -> parts(weight, kind -> take(left, name + "." + kind, weight), taken, reach)
                        .forEach((part, values) -> projection.add(into.apply(part), name, weight.elements(), values)));
        into.apply(Sketch.Part.UNKNOWN)[0] = left.size();
        return new Sketch(sums);
    }

    /** The sizes of the segments between the sketches of all boundaries. Empty if no true training gives them. */
    public Optional<SegmentSizes> measure(List<Sketch> boundaries) {
        int segments = work.segments();
        Double[] sizes = new Double[segments];
        Double[] along = new Double[segments];
        Sha256[] hashes = new Sha256[segments];
        boolean resumed =
                boundaries.get(0).has(Sketch.Part.PACE) || boundaries.get(0).has(Sketch.Part.ANCHOR);
        double squaredRatesAhead = 0;
        for (int step = work.steps(); step < horizon(); step++) {
            squaredRatesAhead += rate(step) * rate(step);
        }
        for (int segment = segments - 1; segment >= 0; segment--) {
            Sketch start = boundaries.get(segment);
            Sketch end = boundaries.get(segment + 1);
            // A change in the momentum counts at once, and not when true steps later spend it.
            double size = Math.max(
                    start.distance(end, Sketch.Part.WEIGHTS),
                    start.distance(end, Sketch.Part.WEIGHTS, Sketch.Part.COAST));
            if ((segment > 0 || resumed) && (segment < segments - 1 || work.keepsState())) {
                // Adam moves each weight by about the rate in each step, and steps add up as in a random walk.
                double paced = Math.sqrt(squaredRatesAhead) * start.distance(end, Sketch.Part.PACE);
                size = Math.max(size, Math.max(paced, start.distance(end, Sketch.Part.ANCHOR)));
            }
            int steps = work.stepsIn(new SegmentRange(segment, segment + 1));
            // Counting steps is no movement.
            sizes[segment] = Math.max(
                    size,
                    start.miscount(end, boundaries.get(0), boundaries.get(segments), (double) steps / work.steps()));
            along[segment] = start.along(end, boundaries.get(0), boundaries.get(segments));
            hashes[segment] = start.hashWith(end);
            double rate = work.learningRate(work.stepsBefore(segment));
            squaredRatesAhead += rate * rate * steps;
        }
        // A trainer that claims unknown state has to claim it throughout, so that any replay shows whether it is there.
        long unknown = boundaries.subList(1, segments).stream()
                .filter(sketch -> sketch.has(Sketch.Part.UNKNOWN))
                .count();
        return Optional.of(
                        new SegmentSizes(List.of(sizes), List.of(along), List.of(hashes), unknown == 0, resumed, false))
                .filter(measured -> unknown == 0 || unknown == segments - 1)
                .filter(measured -> measured.sizes().stream().allMatch(Double::isFinite));
    }

    /** What one of the model's tensors adds to each part, with the optimizer's state for it by PyTorch's names. */
    private Map<Sketch.Part, Projection.Values> parts(
            Tensor weight, Function<String, Optional<Tensor>> state, int taken, double reach) {
        if (weight.type() != DataType.F32) {
            return Map.of(Sketch.Part.COUNTS, Projection.Values.of(weight));
        }
        Map<Sketch.Part, Projection.Values> parts =
                new EnumMap<>(Map.of(Sketch.Part.WEIGHTS, Projection.Values.of(weight)));
        state.apply("anchor").ifPresent(anchor -> parts.put(Sketch.Part.ANCHOR, Projection.Values.of(anchor)));
        if (optimizer.type() == Optimizer.Type.SGD) {
            state.apply("momentum_buffer")
                    .ifPresent(momentum -> parts.put(Sketch.Part.COAST, scaled(momentum, -reach)));
        } else {
            state.apply("exp_avg_sq").ifPresent(squares -> {
                parts.put(Sketch.Part.PACE, pace(squares, taken));
                state.apply("exp_avg")
                        .ifPresent(mean -> parts.put(Sketch.Part.COAST, coast(mean, squares, taken, reach)));
            });
        }
        return parts;
    }

    /** What the steps from this one on multiply a momentum by, as that dies away. */
    private double reach(int next) {
        boolean adam = optimizer.type() != Optimizer.Type.SGD;
        double decay = adam ? optimizer.beta1() : optimizer.momentum();
        double bias = adam ? StrictMath.pow(decay, work.optimizerSteps(next)) : 0;
        double reach = 0;
        double left = decay;
        for (int step = next; step < horizon() && left > NEGLIGIBLE; step++) {
            reach += rate(step) * left / (1 - bias * left);
            left *= decay;
        }
        return reach;
    }

    /** A state is measured by the steps of this round, and if it is kept by those of the next too. */
    private int horizon() {
        return (work.keepsState() ? 2 : 1) * work.steps();
    }

    private double rate(int step) {
        return work.learningRate(Math.min(step, work.steps() - 1));
    }

    private static Optional<Tensor> take(Map<String, Tensor> state, String name, Tensor weight) {
        Tensor found = state.get(name);
        return found != null && found.type() == weight.type() && found.shape().equals(weight.shape())
                ? Optional.ofNullable(state.remove(name))
                : Optional.empty();
    }

    private static Projection.Values scaled(Tensor tensor, double factor) {
        Projection.Values values = Projection.Values.of(tensor);
        return (block, count) -> {
            values.next(block, count);
            for (int i = 0; i < count; i++) {
                block[i] *= (float) factor;
            }
        };
    }

    private Projection.Values coast(Tensor mean, Tensor squares, int taken, double reach) {
        Projection.Values means = scaled(mean, -reach);
        Projection.Values divisors = divisors(squares, taken);
        float[] below = new float[Projection.SIZE];
        return (block, count) -> {
            means.next(block, count);
            divisors.next(below, count);
            for (int i = 0; i < count; i++) {
                block[i] /= below[i];
            }
        };
    }

    /**
     * The floor keeps weights that hardly ever get a gradient from outweighing all others. It follows the geometric mean,
     * since one huge value, true or false, would raise any other mean until it hid the rest.
     */
    private Projection.Values pace(Tensor squares, int taken) {
        FloatBuffer all = squares.data().asFloatBuffer();
        long bits = 0;
        long positive = 0;
        while (all.hasRemaining()) {
            float square = all.get();
            if (square > 0) {
                bits += Float.floatToIntBits(square);
                positive++;
            }
        }
        float usual = Float.intBitsToFloat((int) (bits / Math.max(1, positive)));
        float floor = (float) (Math.sqrt(usual * correction(taken)) / 4);
        Projection.Values divisors = divisors(squares, taken);
        return (block, count) -> {
            divisors.next(block, count);
            for (int i = 0; i < count; i++) {
                // A float's bits are its logarithm to within 0.06, at a twentieth of the cost.
                block[i] =
                        (Float.floatToIntBits(block[i] + floor) - Float.floatToIntBits(1)) * (0.6931472f / (1 << 23));
            }
        };
    }

    private Projection.Values divisors(Tensor squares, int taken) {
        Projection.Values corrected = scaled(squares, correction(taken));
        float epsilon = Math.max((float) optimizer.epsilon(), Float.MIN_NORMAL);
        return (block, count) -> {
            corrected.next(block, count);
            for (int i = 0; i < count; i++) {
                block[i] = (float) Math.sqrt(block[i]) + epsilon;
            }
        };
    }

    private double correction(int taken) {
        return 1 / (1 - StrictMath.pow(optimizer.beta2(), taken));
    }
}
