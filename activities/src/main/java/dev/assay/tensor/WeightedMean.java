package dev.assay.tensor;

import dev.assay.executor.DataType;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** The mean of weights of one layout, summed in double precision in the order in which they are added. */
public final class WeightedMean {
    private final Tensors layout;
    private final Map<String, double[]> sums = new HashMap<>();
    private double total;

    public WeightedMean(Tensors layout) {
        this.layout = layout;
        layout.byName().forEach((name, tensor) -> sums.put(name, new double[tensor.elements()]));
    }

    public void add(Tensors weights, int share) {
        total += share;
        sums.forEach((name, sum) -> {
            ByteBuffer data = weights.get(name).data();
            boolean floats = weights.get(name).type() == DataType.F32;
            for (int i = 0; i < sum.length; i++) {
                sum[i] += share * (floats ? data.getFloat(i * Float.BYTES) : (double) data.getLong(i * Long.BYTES));
            }
        });
    }

    /** The mean so far. Integer tensors, such as a count of batches, are rounded. */
    public Tensors result() {
        Map<String, Tensor> mean = new HashMap<>();
        sums.forEach((name, sum) -> {
            Tensor like = layout.get(name);
            ByteBuffer data =
                    ByteBuffer.allocate(sum.length * like.type().bytes()).order(ByteOrder.LITTLE_ENDIAN);
            for (double value : sum) {
                if (like.type() == DataType.F32) {
                    data.putFloat((float) (value / total));
                } else {
                    data.putLong(Math.round(value / total));
                }
            }
            mean.put(name, new Tensor(like.type(), like.shape(), data.flip()));
        });
        return new Tensors(mean);
    }
}
