package dev.assay.tensor;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.nio.FloatBuffer;
import java.util.Map;

/** Weights as vectors of their floating-point values. Sums run in a fixed order, so every JVM gets the same bits. */
public final class Geometry {
    // Part of the protocol: another block size would round a norm differently, and norms are compared bit for bit.
    private static final int BLOCK = 1024;

    private Geometry() {}

    /** The distance between weights of one layout. It is not finite if any value is not. */
    public static double distance(Tensors from, Tensors to) {
        return Math.sqrt(dot(from, to, to));
    }

    /** The dot product of the two steps that lead from the origin to the given weights. */
    public static double dot(Tensors origin, Tensors first, Tensors second) {
        double sum = 0;
        for (Map.Entry<String, Tensor> entry : origin.byName().entrySet()) {
            if (entry.getValue().type() == DataType.F32) {
                sum += dot(
                        floats(origin, entry.getKey()), floats(first, entry.getKey()), floats(second, entry.getKey()));
            }
        }
        return sum;
    }

    private static double dot(FloatBuffer origin, FloatBuffer first, FloatBuffer second) {
        float[] origins = new float[BLOCK];
        float[] firsts = new float[BLOCK];
        float[] seconds = new float[BLOCK];
        double sum = 0;
        while (origin.hasRemaining()) {
            int count = Math.min(BLOCK, origin.remaining());
            origin.get(origins, 0, count);
            first.get(firsts, 0, count);
            second.get(seconds, 0, count);
            sum += dot(origins, firsts, seconds, count);
        }
        return sum;
    }

    private static double dot(float[] origin, float[] first, float[] second, int count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            double start = origin[i];
            sum += (first[i] - start) * (second[i] - start);
        }
        return sum;
    }

    private static FloatBuffer floats(Tensors tensors, String name) {
        return tensors.get(name).data().asFloatBuffer();
    }
}
