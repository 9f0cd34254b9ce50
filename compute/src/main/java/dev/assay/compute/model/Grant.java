package dev.assay.compute.model;

import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schedule;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The keys for one task, and no others.
 *
 * @param chunkRows the size of every chunk of the shard, which the row order depends on
 * @param chunks by their index in the shard: only those that the task reads
 * @param starts the state that each of the task's ranges starts from
 */
public record Grant(int version, List<Integer> chunkRows, Map<Integer, KeyedBlob> chunks, List<KeyedBlob> starts) {
    private static final int VERSION = 1;

    /** The owner's vault unlocks what the assignment reads. */
    public static Grant of(Assignment assignment, Manifest manifest, Vault owner) {

        List<KeyedBlob> starts = assignment.stretches().stream()
                .map(stretch -> owner.unlock(
                        stretch.start(), stretch.range().from() == 0 ? Purpose.WEIGHTS : Purpose.CHECKPOINT))
                .toList();
        if (assignment.work().recipe().resident() != null) {
            // A site has its rows. What it needs besides the weights is the schema, and its manifest holds nothing
            // else.
            return new Grant(
                    VERSION,
                    List.of(),
                    Map.of(),
                    List.of(starts.get(0), owner.unlock(assignment.dataset(), Purpose.DATASET)));
        }
        return of(assignment.work(), assignment.ranges(), manifest, starts);
    }

    public static Grant of(ShardRound work, List<SegmentRange> ranges, Manifest manifest, List<KeyedBlob> starts) {
        List<Manifest.Entry> shard = manifest.shards().get(work.shard());
        List<Integer> chunkRows = shard.stream().map(Manifest.Entry::rows).toList();
        Map<Integer, KeyedBlob> chunks = new TreeMap<>();
        for (int index : new Schedule(work, chunkRows).chunksOf(ranges)) {
            chunks.put(index, shard.get(index).chunk());
        }
        return new Grant(VERSION, chunkRows, chunks, starts);
    }

    /** For one part of a request: its input is the one chunk, and the starts are the model, weights first. */
    public static Grant ofPart(int rows, KeyedBlob inputs, List<KeyedBlob> model) {
        return new Grant(VERSION, List.of(rows), Map.of(0, inputs), model);
    }

    public static Grant open(Vault vault, Sealed sealed) {
        return open(vault, vault.unlock(sealed, Purpose.GRANT));
    }

    public static Grant open(Vault vault, KeyedBlob keyed) {
        Grant grant = Json.parse(vault.get(keyed), Grant.class);
        if (grant.version != VERSION) {
            throw new IllegalStateException("the coordinator runs a newer Assay than this host. Upgrade the host.");
        }
        return grant;
    }

    /** All that it names. */
    public Set<BlobRef> blobs() {
        return Stream.concat(chunks.values().stream(), starts.stream())
                .map(KeyedBlob::blob)
                .collect(Collectors.toSet());
    }

    public long chunkBytes() {
        return chunks.values().stream().mapToLong(chunk -> chunk.blob().size()).sum();
    }

    public long startBytes() {
        return starts.stream().mapToLong(start -> start.blob().size()).sum();
    }
}
