package dev.assay.compute.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.assay.crypto.CryptoException;
import dev.assay.crypto.DataKey;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Schedule;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.store.folder.FolderListing;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.BlobRef;
import dev.assay.workflow.blob.PackedFolder;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.Stretch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys for one task, and no others.
 *
 * @param chunkRows the size of every chunk of the shard, which the row order depends on
 * @param chunks by their index in the shard: only those that the task reads
 * @param starts the state that each of the task's ranges starts from
 * @param state the optimizer's state that the shard has kept, for a range from the round's start
 * @param listings those of the model's folders, by their role
 * @param committed by the index of a start, the hashes that its trainer signed for it
 * @param change what makes the round's weights from the last round's
 */
public record Grant(
        int version,
        List<Integer> chunkRows,
        Map<Integer, KeyedBlob> chunks,
        List<KeyedBlob> starts,
        @Nullable KeyedBlob state,
        @Nullable Map<String, KeyedBlob> listings,
        @Nullable Map<Integer, Stretch.StateHashes> committed,
        @Nullable KeyedBlob change) {
    private static final int VERSION = 1;

    public Grant(int version, List<Integer> chunkRows, Map<Integer, KeyedBlob> chunks, List<KeyedBlob> starts) {
        this(version, chunkRows, chunks, starts, null, null, null, null);
    }

    /** The owner's vault unlocks what the assignment reads. */
    public static Grant of(Assignment assignment, Manifest manifest, Vault owner) {
        Grant rows = ofRowsAndStarts(assignment, manifest, owner);
        KeyedBlob state = assignment.ranges().stream().anyMatch(range -> range.from() == 0)
                ? KeptStates.open(owner, assignment.kept())
                        .byShard()
                        .get(assignment.work().shard())
                : null;
        Map<Integer, Stretch.StateHashes> committed = new TreeMap<>();
        for (int index = 0; index < assignment.stretches().size(); index++) {
            Stretch.StateHashes hashes = assignment.stretches().get(index).committed();
            if (hashes != null) {
                committed.put(index, hashes);
            }
        }
        Sealed change = assignment.change();
        return new Grant(
                        VERSION,
                        rows.chunkRows,
                        rows.chunks,
                        rows.starts,
                        state,
                        null,
                        committed.isEmpty() ? null : committed,
                        change == null ? null : owner.unlock(change, Purpose.WEIGHT_CHANGE))
                .withFilesOf(assignment.work().recipe().model().definition(), owner);
    }

    /** For a model's files alone. */
    public static Grant ofFiles(Map<String, Object> definition, Vault owner) {
        return new Grant(VERSION, List.of(), Map.of(), List.of()).withFilesOf(definition, owner);
    }

    public Grant withFilesOf(Map<String, Object> definition, Vault owner) {
        Map<String, KeyedBlob> unlocked = new TreeMap<>();
        PackedFolder.in(definition)
                .forEach((role, folder) ->
                        unlocked.put(role, owner.unlock(requireNonNull(folder.listing()), Purpose.FILES)));
        return new Grant(
                version, chunkRows, chunks, starts, state, unlocked.isEmpty() ? null : unlocked, committed, change);
    }

    private static Grant ofRowsAndStarts(Assignment assignment, Manifest manifest, Vault owner) {

        List<KeyedBlob> starts = assignment.stretches().stream()
                .map(stretch -> stretch.range().from() == 0
                        ? owner.unlock(stretch.start(), Purpose.WEIGHTS)
                        : unlockCheckpoint(stretch.start(), owner))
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
        List<Manifest.Entry> shard = manifest.shards().get(assignment.work().shard());
        List<Integer> chunkRows = shard.stream().map(Manifest.Entry::rows).toList();
        Map<Integer, KeyedBlob> chunks = new TreeMap<>();
        for (int index : new Schedule(assignment.work(), chunkRows).chunksOf(assignment.ranges())) {
            chunks.put(index, shard.get(index).chunk());
        }
        return new Grant(VERSION, chunkRows, chunks, starts);
    }

    /** A trainer may have wrapped no key at all. Its reader then fails as with any other checkpoint that is false. */
    private static KeyedBlob unlockCheckpoint(Sealed checkpoint, Vault owner) {
        try {
            return owner.unlock(checkpoint, Purpose.CHECKPOINT);
        } catch (CryptoException e) {
            return new KeyedBlob(checkpoint.blob(), DataKey.generate().reveal(), Purpose.CHECKPOINT);
        }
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

    /** All that it names, and that its listings do. */
    public Set<BlobRef> blobs(Vault vault) {
        Stream<KeyedBlob> pieces = namedListings()
                .flatMap(listing -> FolderListing.open(vault, listing).allPieces());
        return Stream.concat(named(), pieces).map(KeyedBlob::blob).collect(Collectors.toSet());
    }

    /** The size of all that it names. */
    public long bytes() {
        return named().mapToLong(named -> named.blob().size()).sum();
    }

    /** The chunks that it has the keys of. */
    public Rows rows(ChunkCache cache) {
        return new Rows(chunkRows, chunk -> cache.get(requireNonNull(chunks.get(chunk))));
    }

    /** Fetches the state that each range starts from. The round's weights and a kept state come through a function, so that the caller can keep them. */
    public List<Checkpoint> fetchStarts(List<SegmentRange> ranges, Vault vault, Function<KeyedBlob, Tensors> weights) {
        return IntStream.range(0, ranges.size())
                .mapToObj(i -> ranges.get(i).from() == 0
                        ? KeptStates.resume(
                                weights.apply(starts.get(i)), state == null ? Tensors.EMPTY : weights.apply(state))
                        : fetchCheckpoint(i, vault))
                .toList();
    }

    private Checkpoint fetchCheckpoint(int index, Vault vault) {
        KeyedBlob keyed = starts.get(index);
        Checkpoint checkpoint;
        try {
            checkpoint = Checkpoints.decode(vault.read(keyed));
        } catch (CryptoException | IllegalArgumentException e) {
            throw new BadBlobException(keyed.blob(), "is no checkpoint");
        }
        Stretch.StateHashes signed = committed == null ? null : committed.get(index);
        if (signed != null
                && !signed.equals(new Stretch.StateHashes(
                        Safetensors.sha256(checkpoint.weights()), Safetensors.sha256(checkpoint.optimizer())))) {
            throw new BadBlobException(keyed.blob(), "is not the checkpoint that its trainer committed to");
        }
        return checkpoint;
    }

    private Stream<KeyedBlob> named() {
        return Streams.concat(
                chunks.values().stream(),
                starts.stream(),
                Stream.ofNullable(state),
                Stream.ofNullable(change),
                namedListings());
    }

    private Stream<KeyedBlob> namedListings() {
        return listings == null ? Stream.empty() : listings.values().stream();
    }
}
