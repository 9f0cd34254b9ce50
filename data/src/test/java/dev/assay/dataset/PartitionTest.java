package dev.assay.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Statement;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Tensor;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.InvalidJobException;
import dev.assay.workflow.spec.Partition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionTest {
    private static final Partition BY_LABEL = new Partition(Partition.Type.BY_LABEL, 0);

    @TempDir
    Path folder;

    @Test
    void byLabelCutsSortedClassesIntoEqualMixedShards() throws IOException {
        try (Dataset dataset = table(row -> "k" + row % 4)) {
            List<List<Float>> shards = labels(dataset, 2, BY_LABEL);

            assertThat(shards.get(0)).hasSize(160).containsOnly(0f, 1f);
            assertThat(shards.get(1)).hasSize(160).containsOnly(2f, 3f);
            assertThat(shards.get(0).subList(0, 20)).contains(0f, 1f);
        }
    }

    @Test
    void byLabelSortsARegressionByValue() throws IOException {
        try (Dataset dataset = table(row -> "" + (row * 37 % 400 - 199.5))) {
            List<List<Float>> shards = labels(dataset, 4, BY_LABEL);

            for (int shard = 1; shard < 4; shard++) {
                assertThat(Collections.max(shards.get(shard - 1))).isLessThan(Collections.min(shards.get(shard)));
            }
            assertThatThrownBy(() -> Packer.shardRows(dataset, 4, dirichlet(1)))
                    .isInstanceOf(InvalidJobException.class)
                    .hasMessageStartingWith("data.partition")
                    .hasMessageContaining("byLabel");
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.MIN_VALUE, 0.01, 0.5, Double.MAX_VALUE})
    void dirichletDealsEveryRowOnceAndLeavesNoShardWithoutTwo(double alpha) throws IOException {
        try (Dataset dataset = table(row -> "k" + row % 2)) {
            List<int[]> shards = Dealer.deal(dataset, IntStream.range(0, 320).toArray(), 8, dirichlet(alpha));

            assertThat(shards).hasSize(8).allMatch(rows -> rows.length >= 2);
            assertThat(shards.stream().flatMapToInt(Arrays::stream).sorted().toArray())
                    .isEqualTo(IntStream.range(0, 320).toArray());
        }
    }

    @Test
    void dirichletPacksTheSameUnequalShardsEveryTime() throws IOException {
        try (Dataset dataset = table(row -> "k" + row % 4)) {
            List<List<Float>> shards = labels(dataset, 3, dirichlet(0.3));

            assertThat(labels(dataset, 3, dirichlet(0.3))).isEqualTo(shards);
            assertThat(shards).anyMatch(shard -> Math.abs(shard.size() - 107) > 10);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.05, 0.5, 5})
    void sharesHaveTheMeanAndVarianceOfTheirDistribution(double alpha) {
        Dirichlet dirichlet = new Dirichlet(alpha, 4, Statement.of("test"));
        double[] shares = IntStream.range(0, 10_000)
                .mapToDouble(draw -> dirichlet.share(1_000_000)[1] / 1e6)
                .toArray();

        assertThat(Arrays.stream(shares).average().orElseThrow()).isCloseTo(0.25, within(0.015));
        double variance = 0.25 * 0.75 / (4 * alpha + 1);
        assertThat(Arrays.stream(shares)
                        .map(share -> (share - 0.25) * (share - 0.25))
                        .average()
                        .orElseThrow())
                .isCloseTo(variance, within(variance * 0.06));
    }

    @Test
    void textHasNoLabelToDealBy() throws IOException {
        Path text = Files.writeString(folder.resolve("book.txt"), "Some words to read. ".repeat(100));
        try (Dataset dataset = DatasetReader.read(text, new DataSpec("", null, null), folder)) {
            assertThatThrownBy(() -> Packer.shardRows(dataset, 2, BY_LABEL))
                    .isInstanceOf(InvalidJobException.class)
                    .hasMessageStartingWith("data.partition");
        }
    }

    private static Partition dirichlet(double alpha) {
        return new Partition(Partition.Type.DIRICHLET, alpha);
    }

    private Dataset table(IntFunction<String> label) throws IOException {
        Path file = Files.write(
                folder.resolve("rows.csv"),
                Stream.concat(
                                Stream.of("x,y"),
                                IntStream.range(0, 400).mapToObj(row -> row % 7 + "," + label.apply(row)))
                        .toList());
        return DatasetReader.read(file, new DataSpec("", "y", null), folder);
    }

    private List<List<Float>> labels(Dataset dataset, int shards, Partition partition) {
        Vault vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
        Manifest manifest = Manifest.open(vault, Packer.pack(dataset, shards, partition, vault));
        assertThat(manifest.partition()).isEqualTo(partition);
        assertThat(manifest.shardRows()).isEqualTo(Packer.shardRows(dataset, shards, partition));
        BatchBuilder builder = new BatchBuilder(dataset.schema().modelSpec(Map.of(), null));
        boolean regression = dataset.schema().classes().isEmpty();
        return manifest.shards().stream()
                .map(entries -> entries.stream()
                        .flatMap(entry -> {
                            Tensor labels = builder.slice(new Chunk(vault.get(entry.chunk())), 0, entry.rows())
                                    .labels();
                            return IntStream.range(0, entry.rows())
                                    .mapToObj(
                                            row -> regression ? labels.toFloats()[row] : (float) labels.toLongs()[row]);
                        })
                        .toList())
                .toList();
    }
}
