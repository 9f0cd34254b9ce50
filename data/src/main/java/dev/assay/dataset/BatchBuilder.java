package dev.assay.dataset;

import com.google.common.base.Preconditions;
import com.google.common.collect.Iterators;
import com.google.common.primitives.Ints;
import dev.assay.executor.Batch;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Records;
import dev.assay.executor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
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

    /** A split's rows in the order of their indices, so many at a time. Each batch is read when it is asked for. */
    public static Iterator<Batch> inOrder(Dataset dataset, Dataset.Split split, ModelSpec spec, int rows) {
        Preconditions.checkArgument(rows > 0, "a batch needs a row");
        BatchBuilder builder = new BatchBuilder(spec);
        return Iterators.transform(
                Iterators.partition(
                        IntStream.range(0, split.rows()).iterator(), Math.min(rows, Math.max(1, split.rows()))),
                indices -> {
                    Chunk chunk = new Chunk(Chunk.encode(dataset.schema(), split, Ints.toArray(indices)));
                    return builder.slice(chunk, 0, indices.size());
                });
    }

    /** The rows of one chunk from {@code from} up to {@code to}, in their order. */
    public Batch slice(Chunk chunk, int from, int to) {
        return build(to - from, batch -> IntStream.range(from, to).forEach(row -> batch.accept(chunk, row)));
    }

    /** The filler hands over so many rows, each by its chunk and its index in it. */
    Batch build(int rows, Consumer<ObjIntConsumer<Chunk>> filler) {
        ByteBuffer labels =
                ByteBuffer.allocate(rows * labelValues * labelType.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        Tensor inputs = model.records() == null ? values(rows, filler, labels) : records(filler, labels);
        return new Batch(inputs, new Tensor(labelType, shape(rows, model.labelShape()), labels.flip()));
    }

    private Tensor records(Consumer<ObjIntConsumer<Chunk>> filler, ByteBuffer labels) {
        List<byte[]> records = new ArrayList<>();
        filler.accept((chunk, row) -> records.add(chunk.copyRecord(row, labelType, labels)));
        return Records.pack(records);
    }

    private Tensor values(int rows, Consumer<ObjIntConsumer<Chunk>> filler, ByteBuffer labels) {
        ByteBuffer inputs =
                ByteBuffer.allocate(rows * values * inputType.bytes()).order(ByteOrder.LITTLE_ENDIAN);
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
        return new Tensor(inputType, shape(rows, model.inputShape()), inputs.flip());
    }
}
