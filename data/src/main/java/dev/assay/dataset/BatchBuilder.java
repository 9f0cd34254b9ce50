package dev.assay.dataset;

import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.stream.Stream;

/** Gathers rows into batches, with scratch space that is used again for each. */
public final class BatchBuilder {
    private final ModelSpec model;
    private final int values;
    private final int labelValues;
    private final float[] oneRow;
    private ByteBuffer inputs = ByteBuffer.allocate(0);
    private FloatBuffer floats = inputs.asFloatBuffer();
    private List<Integer> inputShape = List.of();
    private List<Integer> labelShape = List.of();
    private long[] tokens = {};
    private float[] targets = {};
    private long[] labels = {};
    private int capacity = -1;
    private int filled;

    public BatchBuilder(ModelSpec model) {
        this.model = model;
        this.values = Schema.values(model.inputShape());
        this.labelValues = Schema.values(model.labelShape());
        this.oneRow = new float[hasTokens() ? 0 : values];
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
        if (capacity != rows) {
            capacity = rows;
            inputShape = List.copyOf(shape(rows, model.inputShape()));
            labelShape = List.copyOf(shape(rows, model.labelShape()));

            tokens = new long[hasTokens() ? rows * values : 0];
            targets = new float[hasClasses() ? 0 : rows * labelValues];
            labels = new long[hasClasses() ? rows * labelValues : 0];
        }
        // Real inputs are most of a batch, so they go row by row into the bytes that the tensor takes over.
        inputs = ByteBuffer.allocate(rows * oneRow.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        floats = inputs.asFloatBuffer();
        filled = 0;
    }

    void add(Chunk chunk, int row) {
        int inputBytes = chunk.inputBytes(values);
        int start = row * (inputBytes + labelValues * Integer.BYTES);
        if (hasTokens()) {
            chunk.readIntegers(start, values, tokens, filled * values);
        } else {
            chunk.readInputs(start, oneRow);
            floats.put(oneRow);
        }
        if (hasClasses()) {
            chunk.readIntegers(start + inputBytes, labelValues, labels, filled * labelValues);
        } else {
            chunk.readFloats(start + inputBytes, labelValues, targets, filled * labelValues);
        }
        filled++;
    }

    Batch finish() {
        return new Batch(
                hasTokens() ? Tensor.ofLongs(inputShape, tokens) : new Tensor(DataType.F32, inputShape, inputs),
                hasClasses() ? Tensor.ofLongs(labelShape, labels) : Tensor.ofFloats(labelShape, targets));
    }

    private boolean hasTokens() {
        return model.tokens() > 0;
    }

    private boolean hasClasses() {
        return model.classes() > 0;
    }
}
