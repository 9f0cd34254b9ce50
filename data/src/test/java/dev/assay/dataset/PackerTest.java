package dev.assay.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.assay.crypto.CryptoException;
import dev.assay.crypto.Identity;
import dev.assay.crypto.Sha256;
import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Tensor;
import dev.assay.store.DirectoryStore;
import dev.assay.store.KeyedBlob;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Purpose;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.spec.Partition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackerTest {
    @TempDir
    Path folder;

    private Vault vault;

    @BeforeEach
    void openVault() {
        vault = new Vault(new DirectoryStore(folder), Identity.generate());
    }

    @Test
    void everyRowIsPackedExactlyOnceAndHeldOutRowsStayApart() {
        NumberedRows table = new NumberedRows(101, 12);
        Manifest manifest = pack(table, 3, vault);
        assertThat(manifest.shardRows()).containsExactly(34, 34, 33).isEqualTo(Packer.shardRows(101, 3));
        assertThat(placement(manifest, vault).stream().flatMap(List::stream).sorted())
                .isEqualTo(range(0, 101));
        assertThat(rows(manifest.test(), 1, vault)).containsExactlyInAnyOrderElementsOf(range(101, 113));
        assertThat(manifest.schema()).isEqualTo(table.schema());
        assertThat(manifest.sha256()).isEqualTo(table.sha256());
    }

    /** A job's final weights depend on this order, which was worked out in Python. */
    @Test
    void placementIsTheKnownOneUnderAnyIdentity() {
        Vault other = new Vault(new DirectoryStore(folder.resolve("other")), Identity.generate());
        for (Vault owner : List.of(vault, other)) {
            assertThat(placement(pack(new NumberedRows(10, 1), 2, owner), owner))
                    .containsExactly(List.of(0, 2, 4, 7, 9), List.of(3, 6, 1, 8, 5));
        }
    }

    @Test
    void progressRisesToAllRows() {
        List<Double> shares = new ArrayList<>();

        Packer.pack(
                new NumberedRows(8, 2),
                2,
                Partition.IID,
                vault,
                (stage, rows, total) -> shares.add((double) rows / (double) total));

        assertThat(shares).hasSize(9).isSorted().startsWith(0.1).endsWith(1.0);
    }

    @Test
    void otherValuesAreShuffledAnotherWay() {
        assertThat(placement(pack(new NumberedRows(10, 1, 1, Sha256.of(new byte[1])), 2, vault), vault))
                .isNotEqualTo(placement(pack(new NumberedRows(10, 1), 2, vault), vault));
    }

    @Test
    void eachChunkHasAKeyOfItsOwn() {
        List<KeyedBlob> chunks = pack(new NumberedRows(8, 2), 2, vault)
                .entries()
                .map(Manifest.Entry::chunk)
                .toList();
        assertThat(chunks).map(KeyedBlob::key).hasSize(9).doesNotHaveDuplicates();
        assertThatThrownBy(() -> vault.get(
                        new KeyedBlob(chunks.get(8).blob(), chunks.get(0).key(), "")))
                .isInstanceOf(CryptoException.class);
    }

    @Test
    void tinyTableFillsEveryShard() {
        assertThat(pack(new NumberedRows(5, 1), 4, vault).shardRows()).containsExactly(2, 1, 1, 1);
    }

    @Test
    void smallShardIsStillCutIntoSixteenChunksOrMore() {
        assertThat(pack(new NumberedRows(100, 1), 1, vault).shards().get(0)).hasSizeBetween(16, 32);
    }

    @Test
    void chunkHoldsAMegabyteAtMostUnlessOneRowIsLarger() {
        Sha256 hash = Sha256.of(new byte[0]);
        Manifest wide = pack(new NumberedRows(1, 5, 100_000, hash), 1, vault);
        assertThat(wide.test()).map(Manifest.Entry::rows).containsExactly(2, 2, 1);
        assertThat(rows(wide.test(), 100_000, vault)).containsExactlyInAnyOrder(1, 2, 3, 4, 5);
        assertThat(pack(new NumberedRows(1, 2, 300_000, hash), 1, vault).test())
                .map(Manifest.Entry::rows)
                .containsExactly(1, 1);
    }

    @Test
    void manifestOpensForItsOwnerAlone() {
        Sealed sealed = Packer.pack(new NumberedRows(2, 1), 1, Partition.IID, vault);
        Vault host = new Vault(new DirectoryStore(folder), Identity.generate());
        assertThatThrownBy(() -> Manifest.open(host, sealed)).isInstanceOf(CryptoException.class);
    }

    @Test
    void newerFormatsAreRefusedWithTheWayOut() {
        Sealed sealed = vault.seal("{\"version\":2,\"shards\":\"other\"}".getBytes(UTF_8), Purpose.DATASET);
        assertThatThrownBy(() -> Manifest.open(vault, sealed))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContainingAll("format 2", "Upgrade");
        assertThatThrownBy(() -> new Chunk(new byte[] {2, 'f'}))
                .isInstanceOf(InvalidDataException.class)
                .hasMessageContaining("Upgrade");
    }

    @Test
    void pixelsAreUnsignedAndDividedBy255() {
        Chunk chunk = new Chunk(new byte[] {1, 'p', 9, 9, 0, 0, 0, 0, 51, -1, 2, 1, 0, 0});
        assertThat(new BatchBuilder(new ModelSpec(Map.of(), List.of(1, 2), 2, null)).slice(chunk, 1, 2))
                .isEqualTo(new Batch(Tensor.ofFloats(List.of(1, 1, 2), 0.2f, 1), Tensor.ofLongs(List.of(1), 258)));
    }

    private static Manifest pack(Dataset dataset, int shards, Vault vault) {
        return Manifest.open(vault, Packer.pack(dataset, shards, Partition.IID, vault));
    }

    private static List<List<Integer>> placement(Manifest manifest, Vault vault) {
        return manifest.shards().stream().map(shard -> rows(shard, 1, vault)).toList();
    }

    private static List<Integer> rows(List<Manifest.Entry> entries, int width, Vault vault) {
        return entries.stream()
                .map(entry -> new BatchBuilder(new ModelSpec(Map.of(), List.of(width), 2, null))
                        .slice(new Chunk(vault.get(entry.chunk())), 0, entry.rows()))
                .flatMap(batch -> NumberedRows.numbers(batch).stream())
                .toList();
    }

    private static List<Integer> range(int from, int to) {
        return IntStream.range(from, to).boxed().toList();
    }
}
