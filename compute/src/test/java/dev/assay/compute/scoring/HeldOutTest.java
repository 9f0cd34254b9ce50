package dev.assay.compute.scoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.crypto.Identity;
import dev.assay.dataset.ChunkCache;
import dev.assay.dataset.Dataset;
import dev.assay.dataset.Manifest;
import dev.assay.dataset.Packer;
import dev.assay.dataset.reading.DatasetReader;
import dev.assay.executor.Batch;
import dev.assay.executor.Checkpoint;
import dev.assay.executor.Evaluation;
import dev.assay.executor.Model;
import dev.assay.executor.ModelException;
import dev.assay.executor.ModelSpec;
import dev.assay.executor.Optimizer;
import dev.assay.executor.Step;
import dev.assay.executor.Tensor;
import dev.assay.executor.Tensors;
import dev.assay.store.DirectoryStore;
import dev.assay.store.Vault;
import dev.assay.workflow.message.Json;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.Partition;
import dev.assay.workflow.spec.RateSchedule;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.work.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldOutTest {
    private static final int POSITIONS = 8;

    private HeldOut heldOut;
    private long rows;

    @BeforeEach
    void packAText(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("text.txt"), "abc".repeat(20_000));
        DataSpec data = DataSpec.parse(
                Json.MAPPER.createObjectNode().put("path", "text.txt").put("context", POSITIONS));
        Vault vault = new Vault(new DirectoryStore(folder.resolve("store")), Identity.generate());
        try (Dataset dataset = DatasetReader.read(text, data, folder)) {
            ModelSpec spec = dataset.schema().modelSpec(Map.of(), new Optimizer(Optimizer.Type.SGD, 0, 0, 0, 0, 0));
            heldOut = new HeldOut(
                    new ChunkCache(vault),
                    Manifest.open(vault, Packer.pack(dataset, 1, Partition.IID, vault)),
                    new Recipe("djl", spec, 64, List.of(64), 1, RateSchedule.CONSTANT, 1));
            rows = dataset.test().rows();
        }
    }

    @Test
    void limitOnRowsIsNoLimitOnLabels() {
        assertThat(rows).isGreaterThan(300);
        assertThat(heldOut.evaluate(new NextLetter(3), Tensors.EMPTY, 300).rows())
                .isEqualTo(300 * POSITIONS);
        assertThat(heldOut.evaluate(new NextLetter(3), Tensors.EMPTY).rows()).isEqualTo(rows * POSITIONS);
    }

    @Test
    void twoThreadsScoreEveryPartOnceAndAFailureOfEitherIsThrown() {
        List<HeldOut> parts = Collections.nCopies(5, heldOut.byChunk()).stream()
                .flatMap(List::stream)
                .toList();
        try (ParallelScoring scoring = new ParallelScoring(parts, Tensors.EMPTY, () -> new NextLetter(3))) {
            assertThat(scoring.finish(new NextLetter(3)).rows()).isEqualTo(5 * rows * POSITIONS);
        }
        try (ParallelScoring scoring = new ParallelScoring(parts, Tensors.EMPTY, () -> {
            throw new ModelException("no memory");
        })) {
            assertThatThrownBy(() -> scoring.finish(new NextLetter(3))).isInstanceOf(ModelException.class);
        }
    }

    @Test
    void sequenceIsMeasuredAtEveryPosition() {
        Metrics.Classification metrics = (Metrics.Classification) heldOut.measure(new NextLetter(3), Tensors.EMPTY);

        assertThat(metrics.labels()).isEqualTo(rows * POSITIONS);
        assertThat(metrics.perClass()).extracting(Metrics.ClassScore::recall).containsExactly(0.0, 1.0, 1.0);
        assertThat(metrics.mistakes())
                .containsExactly(
                        new Metrics.Mistake(0, 2, metrics.perClass().get(0).labels()));
    }

    @Test
    void outputOfAnotherSizeIsTheModelsFault() {
        assertThatThrownBy(() -> heldOut.measure(new NextLetter(4), Tensors.EMPTY))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining("and not 24 real numbers for each row");
    }

    /** Knows that b follows a and c follows b, and wrongly expects c after c. */
    private record NextLetter(int outputs) implements Model {
        @Override
        public Tensor predict(Tensors weights, Tensor inputs) {
            long[] letters = inputs.toLongs();
            float[] scores = new float[letters.length * outputs];
            for (int i = 0; i < letters.length; i++) {
                scores[i * outputs + (int) Math.min(2, letters[i] + 1)] = 1;
            }
            return Tensor.ofFloats(List.of(inputs.shape().get(0), POSITIONS, outputs), scores);
        }

        @Override
        public Evaluation evaluate(Tensors weights, Iterator<Batch> batches) {
            Evaluation total = Evaluation.NONE;
            while (batches.hasNext()) {
                total = total.plus(new Evaluation(batches.next().labels().elements(), 0, 0));
            }
            return total;
        }

        @Override
        public Tensors initialWeights(long seed) {
            return Tensors.EMPTY;
        }

        @Override
        public Checkpoint runSegment(Checkpoint start, Iterator<Step> steps) {
            return start;
        }

        @Override
        public void close() {}
    }
}
