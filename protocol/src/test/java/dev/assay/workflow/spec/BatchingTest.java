package dev.assay.workflow.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.workflow.Examples;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchingTest {
    @Test
    void lastBatchTakesWhatIsLeftUnlessThatIsOneRow() {
        assertThat(sizes(8, 4)).containsExactly(4, 4);
        assertThat(sizes(9, 4)).containsExactly(4, 5);
        assertThat(sizes(10, 4)).containsExactly(4, 4, 2);
        assertThat(sizes(3, 64)).containsExactly(3);
        assertThat(sizes(1, 64)).containsExactly(1);
        assertThat(sizes(3, 1)).containsExactly(1, 1, 1);
    }

    @Test
    void batchesCoverTheRowsWithoutGapOrLoneRow() {
        for (int rows = 2; rows <= 60; rows++) {
            for (int size = 2; size <= 20; size++) {
                Batching batching = new Batching(rows, size);
                int next = 0;
                for (int batch = 0; batch < batching.batches(); batch++) {
                    assertThat(batching.firstRow(batch)).isEqualTo(next);
                    assertThat(batching.rowsIn(batch)).isBetween(2, size + 1);
                    next += batching.rowsIn(batch);
                }
                assertThat(next).isEqualTo(rows);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"1,1", "20,20", "39,20", "469,20", "100000000,1000"})
    void segmentsShareTheStepsEvenly(int steps, int segments) {
        ShardRound work = new ShardRound(1, 0, steps, segments, null, Examples.hash("profile"));
        assertThat(work.stepsIn(work.whole())).isEqualTo(steps);
        for (int segment = 0; segment < segments; segment++) {
            assertThat(work.stepsIn(new SegmentRange(segment, segment + 1)))
                    .isBetween(steps / segments, (steps + segments - 1) / segments);
        }
    }

    private static List<Integer> sizes(int rows, int batchSize) {
        Batching batching = new Batching(rows, batchSize);
        return IntStream.range(0, batching.batches()).mapToObj(batching::rowsIn).toList();
    }
}
