package dev.assay.dataset;

import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gathers rows into batches. They go straight into the bytes that the tensors take over. */
public final class BatchBuilder {
    private final ModelSpec model;
    private final int values;
    private final int labelValues;
    private final DataType inputType;
    private final DataType labelType;

    public BatchBuilder(ModelSpec model) {
        this.model = model;
        this.values = Schema.values(model.inputShape());
        this.labelValues = Schema.values(model.labelShape());
        this.inputType = model.tokens() > 0 ? DataType.I64 : DataType.F32;
        this.labelType = model.classes() > 0 ? DataType.I64 : DataType.F32;
    }

    /** The shape of a batch of so many rows. */
    public static List<Integer> shape(int rows, List<Integer> inputShape) {
        return Stream.concat(Stream.of(rows), inputShape.stream()).toList();
    }

    /** The rows of one chunk from {@code from} up to {@code to}, in their order. */
    public Batch slice(Chunk chunk, int from, int to) {
        return build(to - from, batch -> IntStream.range(from, to).forEach(row -> batch.accept(chunk, row)));
    }

    /** The filler hands over so many rows, each by its chunk and its index in it. */
    Batch build(int rows, Consumer<ObjIntConsumer<Chunk>> filler) {
        ByteBuffer inputs =
                ByteBuffer.allocate(rows * values * inputType.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer labels =
                ByteBuffer.allocate(rows * labelValues * labelType.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        float[] scratch = new float[values];
        filler.accept((chunk, row) -> {
            int inputBytes = chunk.hasPixels() ? values : values * Float.BYTES;
            int start = row * (inputBytes + labelValues * Integer.BYTES);
            if (chunk.hasPixels()) {
                chunk.copyPixels(start, scratch, inputs);
            } else {
                chunk.copy(start, values, inputType, inputs);
            }
            chunk.copy(start + inputBytes, labelValues, labelType, labels);
        });
        return new Batch(
                new Tensor(inputType, shape(rows, model.inputShape()), inputs.flip()),
                new Tensor(labelType, shape(rows, model.labelShape()), labels.flip()));
    }
}
