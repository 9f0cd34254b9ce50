package dev.assay.dataset.records;

import static dev.assay.dataset.records.RecordSamples.lines;
import static dev.assay.dataset.records.RecordSamples.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Identity;
import dev.assay.dataset.BatchBuilder;
import dev.assay.dataset.Chunk;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.InvalidDataException;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.NumberedRows;
import dev.assay.dataset.Packer;
import dev.assay.dataset.Schedule;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.dataset.reading.Samples;
import dev.assay.executor.Batch;
import dev.assay.executor.ModelSpec;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.work.Recipe;
import dev.assay.workflow.work.ShardRound;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordPackingTest {
    private static final Partition BY_LABEL = new Partition(Partition.Type.BY_LABEL, 0);

    @TempDir
    Path folder;

    private Vault vault;

    @BeforeEach
    void openVault() {
        vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
    }

    @Test
    void anEpochHasEachRecordOnceWithItsLabel() {
        try (Dataset dataset = open(
                lines(100, row -> "{'t': '" + (row % 2 == 0 ? "a" : "b").repeat(row + 1) + "', 'y': " + row % 2 + "}"),
                "'label': 'y'")) {
            Manifest manifest = Manifest.open(vault, Packer.pack(dataset, 2, BY_LABEL, vault));
            ModelSpec model = manifest.schema().modelSpec(Map.of(), null);
            List<String> seen = new ArrayList<>();
            for (int shard = 0; shard < 2; shard++) {
                List<Manifest.Entry> chunks = manifest.shards().get(shard);
                ShardRound work = new ShardRound(
                        1, shard, 5, 1, new Recipe("none", model, 8, List.of(8), 0.5, 1), dataset.sha256());
                Schedule schedule = new Schedule(
                        work, chunks.stream().map(Manifest.Entry::rows).toList());
                for (int step = 0; step < 5; step++) {
                    Batch batch = schedule.step(
                                    step,
                                    index -> new Chunk(
                                            vault.get(chunks.get(index).chunk())))
                            .batch();
                    assertThat(model.requireBatch(batch)).isEqualTo(8);
                    assertThat(batch.labels().toLongs()).containsOnly(shard);
                    String letter = shard == 0 ? "a" : "b";
                    assertThat(texts(batch.inputs())).allMatch(text -> text.contains(letter));
                    seen.addAll(texts(batch.inputs()));
                }
            }
            assertThat(seen).containsExactlyInAnyOrderElementsOf(texts(dataset, dataset.train()));
        }
    }

    @Test
    void chunksStayNearAMegabyteThoughAFewRecordsAreLong() {
        try (Dataset dataset =
                open(lines(2000, row -> "{'t': '" + "x".repeat(row % 100 == 0 ? 600_000 : 1) + "'}"), "")) {
            Manifest manifest = Manifest.open(vault, Packer.pack(dataset, 1, Partition.IID, vault));
            assertThat(manifest.entries().map(entry -> vault.get(entry.chunk()).length))
                    .allMatch(bytes -> bytes < 1_010_000);
            assertThat(manifest.entries().mapToInt(Manifest.Entry::rows).sum()).isEqualTo(2000);
            assertThatThrownBy(() -> Packer.shardRows(dataset, 2, BY_LABEL)).isInstanceOf(InvalidJobException.class);
        }
    }

    @Test
    void aChunkHasTheStoredLayout() {
        try (Dataset dataset = open(lines(10, row -> "{'a': 1}"), "")) {
            String chunk = "0172" + "0b000000" + "7b2261223a317d" + "00000000";
            assertThat(Chunk.encode(dataset.schema(), dataset.train(), new int[] {0}))
                    .asHexString()
                    .isEqualToIgnoringCase(chunk);
            assertThatThrownBy(() -> new Chunk(HexFormat.of().parseHex(chunk + "ff")))
                    .isInstanceOf(InvalidDataException.class);
        }
    }

    @Test
    void rowsOfAnyKindComeInOrder() {
        NumberedRows table = new NumberedRows(5, 1);
        assertThat(BatchBuilder.inOrder(table, table.train(), table.schema().modelSpec(Map.of(), null), 2))
                .toIterable()
                .map(NumberedRows::numbers)
                .containsExactly(List.of(0, 1), List.of(2, 3), List.of(4));
    }

    private Dataset open(byte[] lines, String keys) {
        Samples samples = new Samples(folder);
        return DatasetReader.read(samples.write("a.jsonl", lines), Samples.options(keys), samples.scratch());
    }
}
