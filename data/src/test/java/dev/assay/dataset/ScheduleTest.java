package dev.assay.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.executor.Step;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.verification.Draw;
import dev.assay.workflow.work.ShardRound;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final List<Integer> ELEVEN_ROWS = List.of(4, 4, 3);

    private final Random random = new Random(1);

    /** A job's final weights depend on this order and seed, which were worked out in Python. */
    @Test
    void knownWorkHasTheKnownOrderAndSeed() {
        assertThat(batches(NumberedRows.work(1, 1, 6, 1, 4, 42), ELEVEN_ROWS))
                .containsExactly(
                        List.of(6, 7, 5, 4),
                        List.of(8, 10, 9, 0),
                        List.of(3, 2, 1),
                        List.of(9, 8, 10, 7),
                        List.of(4, 5, 6, 0),
                        List.of(3, 2, 1));
        Step step = steps(NumberedRows.work(2, 1, 6, 1, 4, 42), ELEVEN_ROWS).get(1);
        assertThat(step.seed()).isEqualTo(0xb2da39af396fe999L);
        assertThat(step.index()).isEqualTo(1);
        assertThat(step.learningRate()).isEqualTo(0.5);
    }

    @Test
    void eachEpochReadsEachRowOnce() {
        for (int trial = 0; trial < 50; trial++) {
            List<Integer> chunkRows = randomChunkRows();
            int rows = chunkRows.stream().mapToInt(Integer::intValue).sum();
            int batchSize = 1 + random.nextInt(12);
            int perEpoch = new Batching(rows, batchSize).batches();
            List<List<Integer>> batches =
                    batches(NumberedRows.work(1, 0, 3 * perEpoch, 1, batchSize, trial), chunkRows);
            for (int epoch = 0; epoch < 3; epoch++) {
                assertThat(batches.subList(epoch * perEpoch, (epoch + 1) * perEpoch).stream()
                                .flatMap(List::stream)
                                .sorted())
                        .isEqualTo(IntStream.range(0, rows).boxed().toList());
            }
        }
    }

    @Test
    void stepIsTheSameAloneOrOutOfOrder() {
        for (int trial = 0; trial < 50; trial++) {
            List<Integer> chunkRows = randomChunkRows();
            ShardRound work = randomWork();
            List<Step> inOrder = steps(work, chunkRows);
            Schedule jumping = new Schedule(work, chunkRows);
            random.ints(30, 0, work.steps()).forEach(index -> {
                assertThat(jumping.step(index, chunks(chunkRows))).isEqualTo(inOrder.get(index));
                assertThat(new Schedule(work, chunkRows).step(index, chunks(chunkRows)))
                        .isEqualTo(inOrder.get(index));
            });
        }
    }

    @Test
    void chunksOfRangesAreExactlyThoseThatTheirStepsRead() {
        for (int trial = 0; trial < 200; trial++) {
            List<Integer> chunkRows = randomChunkRows();
            ShardRound work = randomWork();
            List<Integer> drawn = random.ints(1 + random.nextInt(3), 0, work.segments())
                    .distinct()
                    .sorted()
                    .boxed()
                    .toList();
            Set<Integer> read = new HashSet<>();
            Schedule reader = new Schedule(work, chunkRows);
            for (int segment : drawn) {
                for (int index = work.stepsBefore(segment); index < work.stepsBefore(segment + 1); index++) {
                    reader.step(index, chunk -> {
                        read.add(chunk);
                        return chunks(chunkRows).apply(chunk);
                    });
                }
            }
            assertThat(new Schedule(work, chunkRows).chunksOf(new Draw(work.profile(), drawn).ranges()))
                    .isEqualTo(read);
        }
    }

    @Test
    void roundsReadOnThroughTheEpochs() {
        List<List<Integer>> roundByRound = new ArrayList<>();
        for (int round = 1; round <= 5; round++) {
            roundByRound.addAll(batches(NumberedRows.work(round, 0, 2, 1, 4, 7), ELEVEN_ROWS));
        }
        assertThat(roundByRound).isEqualTo(batches(NumberedRows.work(1, 0, 10, 1, 4, 7), ELEVEN_ROWS));
    }

    @Test
    void epochsDoNotStartOverWhereTheCountOfStepsExceedsAnInt() {
        // With 2^26 steps in a round, round 65 starts at step 2^32.
        Step first = new Schedule(NumberedRows.work(1, 0, 1 << 26, 1, 11, 7), ELEVEN_ROWS).step(0, chunks(ELEVEN_ROWS));
        Step late = new Schedule(NumberedRows.work(65, 0, 1 << 26, 1, 11, 7), ELEVEN_ROWS).step(0, chunks(ELEVEN_ROWS));
        assertThat(late.batch()).isNotEqualTo(first.batch());
    }

    @Test
    void numberOfSegmentsChangesNoStep() {
        assertThat(steps(NumberedRows.work(2, 0, 20, 20, 4, 7), ELEVEN_ROWS))
                .isEqualTo(steps(NumberedRows.work(2, 0, 20, 3, 4, 7), ELEVEN_ROWS));
    }

    @Test
    void seedShardAndRoundEachChangeTheOrderAndEveryStepsSeed() {
        List<ShardRound> works = List.of(
                NumberedRows.work(1, 0, 3, 1, 4, 7),
                NumberedRows.work(2, 0, 3, 1, 4, 7),
                NumberedRows.work(1, 1, 3, 1, 4, 7),
                NumberedRows.work(1, 0, 3, 1, 4, 8));
        assertThat(works).map(work -> batches(work, ELEVEN_ROWS)).doesNotHaveDuplicates();
        assertThat(works.stream().flatMap(work -> steps(work, ELEVEN_ROWS).stream()))
                .map(Step::seed)
                .doesNotHaveDuplicates();
    }

    private List<Integer> randomChunkRows() {
        return random.ints(1 + random.nextInt(16), 1, 10).boxed().toList();
    }

    private ShardRound randomWork() {
        int steps = 1 + random.nextInt(30);
        return NumberedRows.work(
                1 + random.nextInt(5),
                random.nextInt(3),
                steps,
                1 + random.nextInt(steps),
                1 + random.nextInt(12),
                random.nextLong());
    }

    private static List<List<Integer>> batches(ShardRound work, List<Integer> chunkRows) {
        return steps(work, chunkRows).stream()
                .map(step -> NumberedRows.numbers(step.batch()))
                .toList();
    }

    private static List<Step> steps(ShardRound work, List<Integer> chunkRows) {
        Schedule schedule = new Schedule(work, chunkRows);
        return IntStream.range(0, work.steps())
                .mapToObj(index -> schedule.step(index, chunks(chunkRows)))
                .toList();
    }

    /** Chunks of these sizes, with the rows numbered straight through. */
    private static IntFunction<Chunk> chunks(List<Integer> chunkRows) {
        NumberedRows table = new NumberedRows(1_000, 1);
        return index -> {
            int first =
                    chunkRows.stream().limit(index).mapToInt(Integer::intValue).sum();
            return new Chunk(Chunk.encode(
                    table.schema(),
                    table.train(),
                    IntStream.range(first, first + chunkRows.get(index)).toArray()));
        };
    }
}
