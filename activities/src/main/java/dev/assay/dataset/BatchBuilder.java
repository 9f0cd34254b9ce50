package dev.assay.dataset;

import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import java.util.List;
import java.util.stream.Stream;

/** Gathers rows into batches, with scratch space that is used again for each. */
public final class BatchBuilder {
    private final List<Integer> inputShape;
    private final int values;
    private float[] inputs = {};
    private long[] labels = {};
    private int filled;

    public BatchBuilder(ModelSpec model) {
        this.inputShape = model.inputShape();
        this.values = inputShape.stream().reduce(1, Math::multiplyExact);
    }

    /** The shape of a batch of so many rows. */
    public static List<Integer> shape(int rows, List<Integer> inputShape) {
        return Stream.concat(Stream.of(rows), inputShape.stream()).toList();
    }

    /** The rows of one chunk from {@code from} up to {@code to}, in their order. */
    public Batch slice(Chunk chunk, int from, int to) {
        start(to - from);
        for (int row = from; row < to; row++) {
            add(chunk, row);
        }
        return finish();
    }

    void start(int rows) {
        if (labels.length != rows) {
            inputs = new float[rows * values];
            labels = new long[rows];
        }
        filled = 0;
    }

    void add(Chunk chunk, int row) {
        labels[filled] = chunk.read(row, values, inputs, filled * values);
        filled++;
    }

    Batch finish() {
        return new Batch(Tensor.ofFloats(shape(filled, inputShape), inputs), Tensor.ofLongs(List.of(filled), labels));
    }
}
