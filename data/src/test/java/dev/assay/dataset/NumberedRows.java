package dev.assay.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Sha256;
import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A table in which a row's label and all its inputs are its number. The held-out rows follow the training rows. */
public record NumberedRows(int trainRows, int testRows, int width, Sha256 sha256) implements Dataset {
    public NumberedRows(int trainRows, int testRows) {
        this(trainRows, testRows, 1, Sha256.of("rows".getBytes(UTF_8)));
    }

    /** A shard-round on such a table with one column. */
    public static ShardRound work(int round, int shard, int steps, int segments, int batchSize, long seed) {
        ModelSpec model = new ModelSpec(Map.of(), List.of(1), 2, new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 0));
        Recipe recipe = new Recipe("none", model, batchSize, List.of(batchSize), 0.5, seed);
        return new ShardRound(round, shard, steps, segments, recipe, Sha256.of(new byte[0]));
    }

    /** The numbers of a batch's rows, whose inputs must still be with their labels. */
    public static List<Integer> numbers(Batch batch) {
        long[] labels = batch.labels().toLongs();
        float[] inputs = batch.inputs().toFloats();
        int width = inputs.length / labels.length;
        assertThat(IntStream.range(0, inputs.length).filter(i -> inputs[i] != (float) labels[i / width]))
                .isEmpty();
        return Arrays.stream(labels).mapToObj(Math::toIntExact).toList();
    }

    @Override
    public Schema schema() {
        return new Schema(List.of(width), Schema.Storage.FLOAT, List.of("no", "yes"), Json.MAPPER.createObjectNode());
    }

    @Override
    public List<String> notes() {
        return List.of();
    }

    @Override
    public Split train() {
        return new Numbered(0, trainRows, width);
    }

    @Override
    public Split test() {
        return new Numbered(trainRows, testRows, width);
    }

    @Override
    public void close() {}

    private record Numbered(int first, int rows, int width) implements Dataset.Split {
        @Override
        public void copyRow(int index, ByteBuffer target) {
            ByteBuffer row = ByteBuffer.allocate(4 * width + 4).order(ByteOrder.LITTLE_ENDIAN);
            for (int i = 0; i < width; i++) {
                row.putFloat((float) (first + index));
            }
            target.put(row.putInt(first + index).array());
        }
    }
}
