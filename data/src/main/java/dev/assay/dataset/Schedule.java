package dev.assay.dataset;

import dev.assay.crypto.Statement;
import dev.assay.executor.Batch;
import dev.assay.executor.Step;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/**
 * Which rows each step of a shard-round trains on, and with which seed. A job's rounds read on through one endless
 * series of epochs. Each epoch permutes the shard's chunks and the rows inside each, so a step needs a chunk or two.
 */
public final class Schedule {
    private final ShardRound work;
    private final List<Integer> chunkRows;
    private final Batching batching;
    private final BatchBuilder builder;
    // The chunk that was visited last: its epoch and its turn in it, and the position in the epoch at which it starts.
    private long epoch = -1;
    private int[] chunkOrder = {};
    private int turn;
    private int start;
    private int[] rowOrder = {};

    public Schedule(ShardRound work, List<Integer> chunkRows) {
        this.work = work;
        this.chunkRows = chunkRows;
        this.batching = new Batching(
                chunkRows.stream().mapToInt(Integer::intValue).sum(),
                work.recipe().batchSize());
        this.builder = new BatchBuilder(work.recipe().model());
    }

    /** The chunks that these segments read. */
    public Set<Integer> chunksOf(List<SegmentRange> ranges) {
        Set<Integer> needed = new TreeSet<>();
        for (SegmentRange range : ranges) {
            int end = work.stepsBefore(range.to());
            for (int index = work.stepsBefore(range.from()); index < end && needed.size() < chunkRows.size(); index++) {
                forEachPart(index, (from, to) -> needed.add(chunkOrder[turn]));
            }
        }
        return needed;
    }

    /** The step with this index in the round. */
    public Step step(int index, IntFunction<Chunk> chunks) {
        int rows = batching.rowsIn((int) (overall(index) % batching.batches()));
        Batch batch = builder.build(
                rows,
                added -> forEachPart(index, (from, to) -> {
                    Chunk chunk = chunks.apply(chunkOrder[turn]);
                    Arrays.stream(rowOrder(), from, to).forEach(row -> added.accept(chunk, row));
                }));
        long seed = seeded("assay/step/1")
                .number(work.overallRound())
                .number(index)
                .sha256()
                .toSeed();
        return new Step(index, seed, work.learningRate(index), batch);
    }

    /** Visits each chunk of a step in turn, with the range of its shuffled rows that the step takes. */
    private void forEachPart(int index, BiConsumer<Integer, Integer> action) {
        int batch = (int) (overall(index) % batching.batches());
        int position = batching.firstRow(batch);
        int end = position + batching.rowsIn(batch);
        while (position < end) {
            visit(overall(index) / batching.batches(), position);
            int until = Math.min(end, start + chunkRows.get(chunkOrder[turn]));
            action.accept(position - start, until - start);
            position = until;
        }
    }

    private void visit(long wanted, int position) {
        if (epoch != wanted || start > position) {
            epoch = wanted;
            chunkOrder = Shuffle.permutation(
                    chunkRows.size(), seeded("assay/chunk-order/1").number(epoch));
            turn = 0;
            start = 0;
            rowOrder = new int[0];
        }
        while (start + chunkRows.get(chunkOrder[turn]) <= position) {
            start += chunkRows.get(chunkOrder[turn++]);
            rowOrder = new int[0];
        }
    }

    private int[] rowOrder() {
        if (rowOrder.length == 0) {
            Statement seed = seeded("assay/row-order/1").number(epoch).number(chunkOrder[turn]);
            rowOrder = Shuffle.permutation(chunkRows.get(chunkOrder[turn]), seed);
        }
        return rowOrder;
    }

    private long overall(int index) {
        return work.earlierSteps() + index;
    }

    private Statement seeded(String label) {
        return Statement.of(label).number(work.recipe().seed()).number(work.shard());
    }
}
