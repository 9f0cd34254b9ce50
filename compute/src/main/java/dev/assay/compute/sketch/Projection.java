package dev.assay.compute.sketch;

import dev.assay.crypto.KeyStream;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Statement;
import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import java.nio.FloatBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A seeded linear map from tensors to {@link #SIZE} numbers that keeps lengths: a count sketch. Each value gets a random
 * sign, and each block of values is turned by a random offset and added up. Sums run in a fixed order.
 */
final class Projection {
    static final int SIZE = 256;

    // A bit for each sign, and a byte for the offset.
    private static final int BYTES_PER_BLOCK = SIZE / Byte.SIZE + 1;

    private final Sha256 seed;
    private final Map<String, byte[]> chances = new HashMap<>();

    /** A tensor's values, which may be computed as they are read. */
    interface Values {
        void next(float[] block, int count);

        static Values of(Tensor tensor) {
            if (tensor.type() == DataType.I64) {
                LongBuffer counts = tensor.data().asLongBuffer();
                return (block, count) -> IntStream.range(0, count).forEach(i -> block[i] = (float) counts.get());
            }
            FloatBuffer values = tensor.data().asFloatBuffer();
            return (block, count) -> values.get(block, 0, count);
        }
    }

    Projection(Sha256 seed) {
        this.seed = seed;
    }

    /** Tensors that are given one name are projected alike. */
    void add(double[] sums, String name, int elements, Values values) {
        byte[] chance = chances.computeIfAbsent(
                name,
                unused -> KeyStream.of(
                        Statement.of("assay/projection/1").hash(seed).text(name).sha256(),
                        (elements / SIZE + 1) * BYTES_PER_BLOCK));
        float[] block = new float[SIZE];
        for (int from = 0; from < elements; from += SIZE) {
            int count = Math.min(SIZE, elements - from);
            values.next(block, count);
            add(sums, block, count, chance, from / SIZE * BYTES_PER_BLOCK);
        }
    }

    private static void add(double[] sums, float[] block, int count, byte[] chance, int at) {
        int offset = chance[at];
        for (int i = 0; i < count; i++) {
            int sign = (chance[at + 1 + (i >> 3)] >> (i & 7)) << 31;
            sums[(i + offset) & (SIZE - 1)] += Float.intBitsToFloat(Float.floatToRawIntBits(block[i]) ^ sign);
        }
    }
}
