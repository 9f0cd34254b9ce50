package dev.assay.executor.layers;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Random;

/**
 * The place of one tensor among a model's weights. Its first values are uniform within {@code center ± spread}.
 *
 * @param name as in PyTorch's state dictionary, such as {@code 1.weight}
 */
public record WeightSlot(String name, Role role, List<Integer> shape, float center, double spread) {
    public enum Role {
        /** Changed by the optimizer. */
        PARAMETER,
        /** Changed by the forward pass. */
        STATISTIC,
        /** Counts the steps taken. */
        COUNTER
    }

    /** PyTorch's Kaiming initialization with its default slope comes to this bound, for weight and bias alike. */
    static WeightSlot random(String name, List<Integer> shape, long fanIn) {
        return new WeightSlot(name, Role.PARAMETER, shape, 0, 1 / StrictMath.sqrt((double) fanIn));
    }

    static WeightSlot constant(String name, Role role, List<Integer> shape, float value) {
        return new WeightSlot(name, role, shape, value, 0);
    }

    /** The name in a checkpoint of something that the optimizer keeps for this parameter. */
    public String nameOf(String moment) {
        return name + "." + moment;
    }

    public DataType type() {
        return role == Role.COUNTER ? DataType.I64 : DataType.F32;
    }

    Tensor initialValue(Random random) {
        if (role == Role.COUNTER) {
            return Tensor.ofLongs(shape, 0);
        }
        ByteBuffer bytes = Memory.allocate(Shapes.elements(shape) * Float.BYTES);
        FloatBuffer values = bytes.asFloatBuffer();
        float[] block = new float[Math.min(4_096, values.remaining())];
        while (values.hasRemaining()) {
            int count = Math.min(block.length, values.remaining());
            for (int i = 0; i < count; i++) {
                block[i] = spread == 0 ? center : (float) (center + spread * (2.0 * random.nextFloat() - 1));
            }
            values.put(block, 0, count);
        }
        return new Tensor(DataType.F32, shape, bytes);
    }
}
