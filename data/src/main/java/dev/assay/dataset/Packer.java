package dev.assay.dataset;

import dev.assay.crypto.Statement;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Shuffles a dataset once, deals it into shards, and stores each chunk under a key of its own. */
public final class Packer {
    private static final int LARGEST_CHUNK_BYTES = 1_000_000;

    // Enough that a verifier of a few segments is given only a part of even a small shard.
    private static final int FEWEST_CHUNKS = 16;

    private Packer() {}

    /**
     * The rows that {@link #pack} gives each shard.
     *
     * @throws InvalidJobException if the partition makes no sense for the dataset
     */
    public static List<Integer> shardRows(Dataset dataset, int shards, Partition partition) {
        return partition.type() == Partition.Type.IID
                ? shardRows(dataset.train().rows(), shards)
                : deal(dataset, shards, partition).stream()
                        .map(rows -> rows.length)
                        .toList();
    }

    /** The rows of equal shards. They differ by one at most. */
    public static List<Integer> shardRows(int rows, int shards) {
        return IntStream.range(0, shards)
                .mapToObj(shard -> rows / shards + (shard < rows % shards ? 1 : 0))
                .toList();
    }

    /**
     * Returns the manifest, sealed to the vault's identity.
     *
     * @throws InvalidJobException if the partition makes no sense for the dataset
     */
    public static Sealed pack(Dataset dataset, int shards, Partition partition, Vault vault) {
        return pack(dataset, shards, partition, vault, RowProgress.UNSEEN);
    }

    /** Tells its progress after each chunk. */
    public static Sealed pack(Dataset dataset, int shards, Partition partition, Vault vault, RowProgress progress) {
        long total = (long) dataset.train().rows()
                + dataset.test().rows()
                + dataset.reportOnly().map(Dataset.Split::rows).orElse(0);
        long[] done = {0};
        IntConsumer stored = rows -> {
            done[0] += rows;
            progress.report("Packing", done[0], total);
        };
        List<List<Manifest.Entry>> packed = new ArrayList<>();
        for (int[] shard : deal(dataset, shards, partition)) {
            packed.add(store(dataset.schema(), dataset.train(), shard, shard.length, vault, stored));
        }
        List<Manifest.Entry> test = store(
                dataset.schema(), dataset.test(), order(dataset, dataset.test()), Integer.MAX_VALUE, vault, stored);
        List<Manifest.Entry> reportOnly = dataset.reportOnly()
                .map(split -> store(dataset.schema(), split, order(dataset, split), Integer.MAX_VALUE, vault, stored))
                .orElse(List.of());
        Manifest manifest =
                new Manifest(Manifest.VERSION, dataset.sha256(), dataset.schema(), partition, packed, test, reportOnly);
        return vault.seal(Json.bytes(manifest), Purpose.DATASET);
    }

    /** Cuts some of a split's rows into those of each chunk. A row that is too large for a chunk gets one to itself. */
    public static List<int[]> cut(Schema schema, Dataset.Split split, int[] rows, int shardRows) {
        int mostRows = Math.max(1, shardRows / FEWEST_CHUNKS);
        List<int[]> chunks = new ArrayList<>();
        int from = 0;
        while (from < rows.length) {
            int to = from + 1;
            long bytes = split.rowBytes(rows[from], schema);
            while (to < rows.length && to - from < mostRows) {
                bytes += split.rowBytes(rows[to], schema);
                if (bytes > LARGEST_CHUNK_BYTES) {
                    break;
                }
                to++;
            }
            chunks.add(Arrays.copyOfRange(rows, from, to));
            from = to;
        }
        return chunks;
    }

    private static List<int[]> deal(Dataset dataset, int shards, Partition partition) {
        return Dealer.deal(dataset, order(dataset, dataset.train()), shards, partition);
    }

    private static int[] order(Dataset dataset, Dataset.Split split) {
        return Shuffle.permutation(split.rows(), Statement.of("assay/packing/1").hash(dataset.sha256()));
    }

    private static List<Manifest.Entry> store(
            Schema schema, Dataset.Split split, int[] rows, int shardRows, Vault vault, IntConsumer stored) {
        List<Manifest.Entry> entries = new ArrayList<>();
        for (int[] inChunk : cut(schema, split, rows, shardRows)) {
            entries.add(new Manifest.Entry(vault.put(Chunk.encode(schema, split, inChunk)), inChunk.length));
            stored.accept(inChunk.length);
        }
        return entries;
    }
}
