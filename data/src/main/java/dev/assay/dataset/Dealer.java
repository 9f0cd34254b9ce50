package dev.assay.dataset;

import com.google.common.primitives.Ints;
import dev.assay.crypto.Statement;
import dev.assay.executor.Records;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.Partition;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides which training rows each shard gets, and in which order. It is the same on every machine. */
final class Dealer {
    private static final String PLACE = "data.partition";
    private static final int FEWEST_ROWS = 2;

    private Dealer() {}

    /** The order is a shuffle of all training rows. */
    static List<int[]> deal(Dataset dataset, int[] order, int shards, Partition partition) {
        if (partition.type() == Partition.Type.IID) {
            return cut(order, shards);
        }
        Schema schema = dataset.schema();
        if (schema.records() == Records.UNLABELLED) {
            throw new InvalidJobException(
                    PLACE, "deals rows by their label, but these records have none. Set data.label, or use iid.");
        }
        if (!schema.labelShape().isEmpty()) {
            throw new InvalidJobException(
                    PLACE, "deals rows by their label, but these rows have one at each position. Use iid.");
        }
        if (partition.type() == Partition.Type.DIRICHLET && schema.classes().isEmpty()) {
            throw new InvalidJobException(
                    PLACE, "dirichlet shares out classes, and a regression has none. Use byLabel or iid.");
        }

        int[] labels = labels(dataset);
        int[] sorted = sortedByLabel(order, labels);
        Statement draws = Statement.of("assay/dirichlet/1").hash(dataset.sha256());
        // With too few rows for any partition, the job is refused for its number of shards.
        List<int[]> dealt = partition.type() == Partition.Type.BY_LABEL || order.length < (long) FEWEST_ROWS * shards
                ? cut(sorted, shards)
                : skew(sorted, labels, new Dirichlet(partition.alpha(), shards, draws), shards);
        List<int[]> shuffled = new ArrayList<>();
        for (int[] rows : dealt) {
            Statement seed = Statement.of("assay/shard-order/1").hash(dataset.sha256());
            int[] indices = Shuffle.permutation(rows.length, seed.number(shuffled.size()));
            shuffled.add(Arrays.stream(indices).map(index -> rows[index]).toArray());
        }
        return shuffled;
    }

    private static List<int[]> cut(int[] rows, int shards) {
        List<int[]> dealt = new ArrayList<>();
        int from = 0;
        for (int count : Packer.shardRows(rows.length, shards)) {
            dealt.add(Arrays.copyOfRange(rows, from, from + count));
            from += count;
        }
        return dealt;
    }

    private static List<int[]> skew(int[] sorted, int[] labels, Dirichlet dirichlet, int shards) {
        List<IntStream.Builder> gathered =
                Stream.generate(IntStream::builder).limit(shards).toList();
        int first = 0;
        while (first < sorted.length) {
            int end = first;
            while (end < sorted.length && labels[sorted[end]] == labels[sorted[first]]) {
                end++;
            }
            int[] counts = dirichlet.share(end - first);
            for (int shard = 0; shard < shards; shard++) {
                Arrays.stream(sorted, first, first + counts[shard]).forEach(gathered.get(shard));
                first += counts[shard];
            }
        }
        int[][] dealt = gathered.stream().map(rows -> rows.build().toArray()).toArray(int[][]::new);
        int[] sizes = Arrays.stream(dealt).mapToInt(rows -> rows.length).toArray();
        for (int shard = 0; shard < shards; shard++) {
            while (sizes[shard] < FEWEST_ROWS) {
                int largest = Ints.indexOf(sizes, Ints.max(sizes));
                dealt[shard] = Arrays.copyOf(dealt[shard], sizes[shard] + 1);
                dealt[shard][sizes[shard]++] = dealt[largest][--sizes[largest]];
            }
        }
        return IntStream.range(0, shards)
                .mapToObj(shard -> Arrays.copyOf(dealt[shard], sizes[shard]))
                .toList();
    }

    /** Rows with the same label keep their shuffled order. */
    private static int[] sortedByLabel(int[] order, int[] labels) {
        return IntStream.range(0, order.length)
                .mapToLong(position -> ((long) labels[order[position]] << Integer.SIZE) | position)
                .sorted()
                .mapToInt(key -> order[(int) key])
                .toArray();
    }

    /** Integers that sort as the labels do: a class index as it is, and a negative float with its magnitude inverted. */
    private static int[] labels(Dataset dataset) {
        Schema schema = dataset.schema();
        Dataset.Split train = dataset.train();
        int[] labels = new int[train.rows()];
        for (int index = 0; index < labels.length; index++) {
            ByteBuffer row = ByteBuffer.allocate(train.rowBytes(index, schema)).order(ByteOrder.LITTLE_ENDIAN);
            train.copyRow(index, row);
            int bits = row.getInt(row.capacity() - Integer.BYTES);
            labels[index] = bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
        }
        return labels;
    }
}
