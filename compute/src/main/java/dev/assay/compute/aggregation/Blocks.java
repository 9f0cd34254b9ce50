package dev.assay.compute.aggregation;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.memory.Memory;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Tensors as blocks of doubles, in which all of the aggregation's arithmetic is done. */
final class Blocks {
    // Small enough that a block of each of some dozen updates stays in the processor's cache.
    private static final int SIZE = 2_048;

    private Blocks() {}

    interface Visitor {
        /** Sees the same block of every tensor. Only the first {@code count} values are its own. */
        void visit(double[][] blocks, int count);
    }

    /** Visits tensors of one shape block by block. */
    static void forEach(List<Tensor> tensors, Visitor visitor) {
        int elements = tensors.get(0).elements();
        double[][] blocks = new double[tensors.size()][Math.min(SIZE, elements)];
        float[] floats = new float[Math.min(SIZE, elements)];
        List<ByteBuffer> data = tensors.stream().map(Tensor::data).toList();
        List<FloatBuffer> views = data.stream().map(ByteBuffer::asFloatBuffer).toList();
        for (int from = 0; from < elements; from += SIZE) {
            int count = Math.min(SIZE, elements - from);
            for (int index = 0; index < blocks.length; index++) {
                if (tensors.get(index).type() == DataType.F32) {
                    views.get(index).get(floats, 0, count);
                    widen(floats, blocks[index], count);
                } else {
                    for (int i = 0; i < count; i++) {
                        blocks[index][i] = (double) data.get(index).getLong();
                    }
                }
            }
            visitor.visit(blocks, count);
        }
    }

    /**
     * Makes tensors like the first few inputs from what the visitor leaves in their blocks. Whole numbers, such as a
     * count of batches, are rounded.
     */
    static List<Tensor> map(List<Tensor> inputs, int outputs, Visitor visitor) {
        Tensor like = inputs.get(0);
        List<ByteBuffer> results = Stream.generate(
                        () -> Memory.allocate(like.data().remaining()))
                .limit(outputs)
                .toList();
        List<FloatBuffer> views =
                results.stream().map(ByteBuffer::asFloatBuffer).toList();
        float[] floats = new float[Math.min(SIZE, like.elements())];
        forEach(inputs, (blocks, count) -> {
            visitor.visit(blocks, count);
            for (int index = 0; index < outputs; index++) {
                if (like.type() == DataType.F32) {
                    narrow(blocks[index], floats, count);
                    views.get(index).put(floats, 0, count);
                } else {
                    for (int i = 0; i < count; i++) {
                        results.get(index).putLong(Math.round(blocks[index][i]));
                    }
                }
            }
        });
        return results.stream()
                .map(result -> new Tensor(like.type(), like.shape(), result.clear()))
                .toList();
    }

    static Tensor map(List<Tensor> inputs, Visitor visitor) {
        return map(inputs, 1, visitor).get(0);
    }

    private static void widen(float[] from, double[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = from[i];
        }
    }

    private static void narrow(double[] from, float[] to, int count) {
        for (int i = 0; i < count; i++) {
            to[i] = (float) from[i];
        }
    }
}
