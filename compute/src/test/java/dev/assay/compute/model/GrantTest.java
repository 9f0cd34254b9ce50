package dev.assay.compute.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.NumberedRows;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schedule;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.BadBlobException;
import dev.assay.store.DirectoryStore;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.tensor.Checkpoints;
import dev.assay.tensor.Safetensors;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import dev.assay.workflow.work.Stretch;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrantTest {
    // Each shard has 16 chunks of 2 rows, and each segment is one step of 4 rows, so it reads two chunks.
    private static final ShardRound WORK = NumberedRows.work(2, 1, 8, 8, 4, 7);

    @TempDir
    Path folder;

    private Vault owner;
    private Sealed dataset;
    private Manifest manifest;
    private Sealed weights;

    @BeforeEach
    void pack() {
        owner = new Vault(new DirectoryStore(folder), Identity.generate());
        dataset = Packer.pack(new NumberedRows(64, 5), 2, Partition.IID, owner);
        manifest = Manifest.open(owner, dataset);
        weights = owner.seal(new byte[] {1}, Purpose.WEIGHTS);
    }

    @Test
    void verifierGetsTheKeysOfTheDrawnSegmentsAndNoOthers() {
        Sealed checkpoint = owner.seal(new byte[] {2}, Purpose.CHECKPOINT);
        Grant grant =
                grant(new Stretch(new SegmentRange(0, 1), weights), new Stretch(new SegmentRange(5, 7), checkpoint));

        List<Manifest.Entry> shard = manifest.shards().get(1);
        Schedule schedule = new Schedule(WORK, Collections.nCopies(16, 2));
        Map<Integer, KeyedBlob> read = new HashMap<>();
        for (int step : List.of(0, 5, 6)) {
            schedule.step(
                    step,
                    index -> new Chunk(owner.get(read.computeIfAbsent(
                            index, absent -> shard.get(index).chunk()))));
        }
        assertThat(grant.chunks()).hasSize(6).isEqualTo(read);
        assertThat(chunksWhoseKeyIsIn(grant)).containsExactlyInAnyOrderElementsOf(read.values());
        assertThat(grant.chunkRows()).isEqualTo(Collections.nCopies(16, 2));
        assertThat(grant.starts()).map(owner::get).containsExactly(new byte[] {1}, new byte[] {2});
        // Encryption adds 57 bytes to a short blob, and a chunk has 2 bytes of header and 8 for each row.
        assertThat(grant.bytes()).isEqualTo(6 * (57 + 2 + 2 * 8) + 2 * (57 + 1));
    }

    @Test
    void trainerGetsItsOwnShardButNoOtherAndNothingHeldOut() {
        assertThat(chunksWhoseKeyIsIn(grant(new Stretch(WORK.whole(), weights))))
                .isEqualTo(manifest.shards().get(1).stream()
                        .map(Manifest.Entry::chunk)
                        .toList());
    }

    @Test
    void ownersOtherSecretsCannotBePassedOffAsAStart() {
        assertThatThrownBy(() -> grant(new Stretch(new SegmentRange(0, 1), dataset)))
                .isInstanceOf(CryptoException.class);
        for (Map.Entry<String, Sealed> secret :
                Map.of(Purpose.DATASET, dataset, Purpose.WEIGHTS, weights).entrySet()) {
            Grant grant = grant(new Stretch(new SegmentRange(3, 4), secret.getValue()));

            assertThat(Json.pretty(grant))
                    .doesNotContain(
                            owner.unlock(secret.getValue(), secret.getKey()).key());
            assertThatThrownBy(() -> grant.fetchStarts(List.of(new SegmentRange(3, 4)), owner, null))
                    .isInstanceOf(BadBlobException.class);
        }
    }

    @Test
    void readerChecksAnOpenedCheckpointAgainstTheHashesOfItsOwnBoundary() {
        Tensors values = new Tensors(Map.of("weight", Tensor.ofFloats(List.of(1), 1f)));
        Checkpoint state = new Checkpoint(values, values);
        Sealed opened = owner.seal(Checkpoints.parts(state), Purpose.CHECKPOINT);
        Sha256 right = Safetensors.sha256(values);
        Sha256 wrong = Sha256.of(new byte[0]);
        List<SegmentRange> ranges = List.of(new SegmentRange(3, 4));
        Function<Stretch.StateHashes, List<Checkpoint>> fetch =
                signed -> grant(new Stretch(ranges.get(0), opened, signed)).fetchStarts(ranges, owner, null);

        assertThat(fetch.apply(new Stretch.StateHashes(right, right))).containsExactly(state);
        assertThatThrownBy(() -> fetch.apply(new Stretch.StateHashes(wrong, right)))
                .isInstanceOf(BadBlobException.class);
        assertThatThrownBy(() -> fetch.apply(new Stretch.StateHashes(right, wrong)))
                .isInstanceOf(BadBlobException.class);
    }

    @Test
    void grantOpensForItsHostAloneAndPrintsNoKey() {
        Identity host = Identity.generate();
        Grant grant = grant(new Stretch(WORK.whole(), weights));
        Sealed sealed = owner.seal(Json.bytes(grant), host.publicIdentity(), Purpose.GRANT);
        assertThat(Grant.open(new Vault(new DirectoryStore(folder), host), sealed))
                .isEqualTo(grant);
        assertThatThrownBy(() -> Grant.open(owner, sealed)).isInstanceOf(CryptoException.class);
        assertThat(grant.toString())
                .doesNotContain(
                        grant.chunks().get(0).key(), grant.starts().get(0).key());
    }

    @Test
    void newerGrantAsksForAnUpgrade() {
        Sealed sealed = owner.seal(Json.bytes(new Grant(2, List.of(), Map.of(), List.of())), Purpose.GRANT);
        assertThatThrownBy(() -> Grant.open(owner, sealed)).hasMessageContaining("Upgrade the host");
    }

    private Grant grant(Stretch... stretches) {
        return Grant.of(new Assignment(dataset, WORK, List.of(stretches)), manifest, owner);
    }

    private List<KeyedBlob> chunksWhoseKeyIsIn(Grant grant) {
        String sent = Json.pretty(grant);
        return manifest.entries()
                .map(Manifest.Entry::chunk)
                .filter(chunk -> sent.contains(chunk.key()))
                .toList();
    }
}
