package dev.assay.executor.djl;

import java.nio.IntBuffer;

/**
 * ReLU and its gradient, in place. It works on the floats' bits, which the compiler turns into vector instructions, and
 * which leaves a NaN the same whether this runs compiled or not.
 */
final class Rectifier {
    private static final int FRACTION = 0x7fffff;

    private final int[] outputs;
    private final int[] gradients;

    Rectifier(int capacity) {
        outputs = new int[capacity];
        gradients = new int[capacity];
    }

    void forward(IntBuffer values, int count) {
        values.get(0, outputs, 0, count);
        zeroNegatives(outputs, count);
        values.put(0, outputs, 0, count);
    }

    /** Takes the gradient of the last {@link #forward}'s outputs to that of its inputs. */
    void backward(IntBuffer values, int count) {
        values.get(0, gradients, 0, count);
        zeroWhereZero(gradients, outputs, count);
        values.put(0, gradients, 0, count);
    }

    private static void zeroNegatives(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            // Of the values that have a sign bit, only a NaN loses it in this sum.
            values[i] &= ~((values[i] & (values[i] + FRACTION)) >> 31);
        }
    }

    private static void zeroWhereZero(int[] values, int[] gates, int count) {
        for (int i = 0; i < count; i++) {
            values[i] &= (gates[i] | -gates[i]) >> 31;
        }
    }
}
