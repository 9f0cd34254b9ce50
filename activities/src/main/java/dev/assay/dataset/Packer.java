package dev.assay.dataset;

import dev.assay.crypto.Statement;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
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

    /** The rows that each shard gets. They differ by one at most. */
    public static List<Integer> shardRows(int rows, int shards) {
        return IntStream.range(0, shards)
                .mapToObj(shard -> rows / shards + (shard < rows % shards ? 1 : 0))
                .toList();
    }

    /** Returns the manifest, sealed to the vault's identity. */
    public static Sealed pack(Dataset dataset, int shards, Vault vault) {
        return pack(dataset, shards, vault, Progress.UNSEEN);
    }

    /** Tells its progress after each chunk. */
    public static Sealed pack(Dataset dataset, int shards, Vault vault, Progress progress) {
        long total = (long) dataset.train().rows() + dataset.test().rows();
        long[] done = {0};
        IntConsumer stored = rows -> {
            done[0] += rows;
            progress.report("Packing", done[0], total);
        };
        int[] order = order(dataset, dataset.train());
        List<List<Manifest.Entry>> packed = new ArrayList<>();
        int dealt = 0;
        for (int rows : shardRows(order.length, shards)) {
            int[] shard = Arrays.copyOfRange(order, dealt, dealt + rows);
            packed.add(
                    store(dataset.schema(), dataset.train(), shard, Math.max(1, rows / FEWEST_CHUNKS), vault, stored));
            dealt += rows;
        }
        List<Manifest.Entry> test = store(
                dataset.schema(), dataset.test(), order(dataset, dataset.test()), Integer.MAX_VALUE, vault, stored);
        Manifest manifest = new Manifest(Manifest.VERSION, dataset.sha256(), dataset.schema(), packed, test);
        return vault.seal(Json.bytes(manifest), Purpose.DATASET);
    }

    /** The rows in each chunk of a shard but its last. */
public static int rowsPerChunk(Schema schema, int shardRows) {
return Math.max(1, Math.min(shardRows / FEWEST_CHUNKS, LARGEST_CHUNK_BYTES / schema.rowBytes()));
}

private static int[] order(Dataset dataset, Dataset.Split split) {
        return Shuffle.permutation(split.rows(), Statement.of("assay/packing/1").hash(dataset.sha256()));
    }

    private static List<Manifest.Entry> store(
            Schema schema, Dataset.Split split, int[] rows, int mostRows, Vault vault, IntConsumer stored) {
        int perChunk = Math.max(1, Math.min(mostRows, LARGEST_CHUNK_BYTES / schema.rowBytes()));
        List<Manifest.Entry> entries = new ArrayList<>();
        for (int from = 0; from < rows.length; from += perChunk) {
            int[] inChunk = Arrays.copyOfRange(rows, from, Math.min(rows.length, from + perChunk));
            entries.add(new Manifest.Entry(vault.put(Chunk.encode(schema, split, inChunk)), inChunk.length));
            stored.accept(inChunk.length);
        }
        return entries;
    }
}
