package dev.assay.compute.sketch;

import dev.assay.crypto.Sha256;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** A short, linear image of one checkpoint. A part that it lacks is all zeros. */
public final class Sketch {
    /** What is sketched. The optimizer's state counts by the steps that it would cause. */
    public enum Part {
        WEIGHTS,
        /** How far the momentum would yet move the weights if no more gradients came. */
        COAST,
        /** The logarithm of what Adam divides each step by. */
        PACE,
        /** Where a proximal term pulls the weights to. */
        ANCHOR,
        /** The tensors of whole numbers, such as masks and counters. */
        COUNTS,
        /** Counts the optimizer's tensors that are none of the above. */
        UNKNOWN
    }

    private static final float[] ZEROS = new float[Projection.SIZE];

    private final Map<Part, float[]> parts = new EnumMap<>(Part.class);

    /** The sums are rounded to floats, with one form for not-a-number: machines differ in that, and these are hashed. */
    public Sketch(Map<Part, double[]> sums) {
        sums.forEach((part, values) -> {
            float[] rounded = new float[Projection.SIZE];
            for (int i = 0; i < rounded.length; i++) {
                rounded[i] = Double.isNaN(values[i]) ? Float.NaN : (float) values[i];
            }
            parts.put(part, rounded);
        });
    }

    /** What a replay of the segment from here to there has to reach. */
    public Sha256 hashWith(Sketch end) {
        ByteBuffer both = ByteBuffer.allocate(2 * Part.values().length * Projection.SIZE * Float.BYTES);
        FloatBuffer values = both.asFloatBuffer();
        for (Part part : Part.values()) {
            values.put(floats(part)).put(end.floats(part));
        }
        return Sha256.of(both.array());
    }

    /** The length of the change in the sum of these parts. It is not finite if any of their values is not. */
    double distance(Sketch end, Part... summed) {
        double squares = 0;
        for (int i = 0; i < Projection.SIZE; i++) {
            double change = 0;
            for (Part part : summed) {
                change += (double) end.floats(part)[i] - floats(part)[i];
            }
            squares += change * change;
        }
        return Math.sqrt(squares);
    }

    /** How far the weights and their coast went from here to the end, in the direction from one sketch to another. */
    double along(Sketch end, Sketch from, Sketch to) {
        double length = from.distance(to, Part.WEIGHTS, Part.COAST);
        double product = 0;
        for (int i = 0; i < Projection.SIZE; i++) {
            product += (end.destination(i) - destination(i)) * (to.destination(i) - from.destination(i));
        }
        return length == 0 ? 0 : product / length;
    }

    /** How far the counts went from here to the end, other than by this share of their way from one sketch to another. */
    double miscount(Sketch end, Sketch from, Sketch to, double share) {
        double squares = 0;
        for (int i = 0; i < Projection.SIZE; i++) {
            double change = (double) end.floats(Part.COUNTS)[i]
                    - floats(Part.COUNTS)[i]
                    - share * ((double) to.floats(Part.COUNTS)[i] - from.floats(Part.COUNTS)[i]);
            squares += change * change;
        }
        return Math.sqrt(squares);
    }

    public double[] values(Part part) {
        float[] values = floats(part);
        double[] copy = new double[values.length];
        Arrays.setAll(copy, i -> values[i]);
        return copy;
    }

    boolean has(Part part) {
        return !Arrays.equals(floats(part), ZEROS);
    }

    float[] floats(Part part) {
        return parts.getOrDefault(part, ZEROS);
    }

    private double destination(int index) {
        return (double) floats(Part.WEIGHTS)[index] + floats(Part.COAST)[index];
    }
}
