package dev.assay.tensor;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.nio.ByteBuffer;
import java.util.Map;

/** Weights as vectors of their floating-point values. Sums run in a fixed order, so every JVM gets the same bits. */
public final class Geometry {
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
                        entry.getValue().data(),
                        first.get(entry.getKey()).data(),
                        second.get(entry.getKey()).data());
            }
        }
        return sum;
    }

    private static double dot(ByteBuffer origin, ByteBuffer first, ByteBuffer second) {
        double sum = 0;
        for (int at = 0; at < origin.limit(); at += Float.BYTES) {
            double start = origin.getFloat(at);
            sum += (first.getFloat(at) - start) * (second.getFloat(at) - start);
        }
        return sum;
    }
}
