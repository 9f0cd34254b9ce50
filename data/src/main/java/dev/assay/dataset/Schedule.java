package dev.assay.dataset;

import dev.assay.crypto.Statement;
import dev.assay.executor.Step;
import dev.assay.workflow.spec.Batching;
import dev.assay.workflow.work.SegmentRange;
import dev.assay.workflow.work.ShardRound;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Which rows each step of a shard-round trains on, and with which seed. A job's rounds read on through one endless
 * series of epochs. Each epoch permutes the shard's chunks and the rows inside each, so a step needs a chunk or two.
 */
public final class Schedule {
    private final ShardRound work;
    private final List<Integer> chunkRows;
    private final Batching batching;
    private final BatchBuilder builder;
    private @Nullable Visit visit;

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
                forEachPart(index, (visit, from, to) -> needed.add(visit.chunk()));
            }
        }
        return needed;
    }

    /** The step with this index in the round. */
    public Step step(int index, IntFunction<Chunk> chunks) {
        builder.start(batching.rowsIn((int) (overall(index) % batching.batches())));
        forEachPart(index, (visit, from, to) -> {
            Chunk chunk = chunks.apply(visit.chunk());
            for (int position = from; position < to; position++) {
                builder.add(chunk, visit.row(position));
            }
        });
        long seed = seeded("assay/step/1")
                .number(work.round())
                .number(index)
                .sha256()
                .toSeed();
        return new Step(index, seed, work.learningRate(index), builder.finish());
    }

    private void forEachPart(int index, Part action) {
        long epoch = overall(index) / batching.batches();
        int batch = (int) (overall(index) % batching.batches());
        int position = batching.firstRow(batch);
        int end = position + batching.rowsIn(batch);
        while (position < end) {
            Visit current = visitAt(epoch, position);
            int until = Math.min(end, current.end());
            action.accept(current, position, until);
            position = until;
        }
    }

    private Visit visitAt(long epoch, int position) {
        Visit current = visit;
        if (current == null || current.epoch != epoch || current.start > position) {
            int[] order = Shuffle.permutation(
                    chunkRows.size(), seeded("assay/chunk-order/1").number(epoch));
            current = new Visit(epoch, order, 0, 0);
        }
        while (current.end() <= position) {
            current = new Visit(epoch, current.chunkOrder, current.turn + 1, current.end());
        }
        visit = current;
        return current;
    }

    private long overall(int index) {
        return (work.round() - 1L) * work.steps() + index;
    }

    private Statement seeded(String label) {
        return Statement.of(label).number(work.recipe().seed()).number(work.shard());
    }

    private interface Part {
        void accept(Visit visit, int from, int to);
    }

    /** One chunk's turn in an epoch, which covers the epoch's positions from {@code start} on. */
    private final class Visit {
        private final long epoch;
        private final int[] chunkOrder;
        private final int turn;
        private final int start;
        private int @Nullable [] rowOrder;

        Visit(long epoch, int[] chunkOrder, int turn, int start) {
            this.epoch = epoch;
            this.chunkOrder = chunkOrder;
            this.turn = turn;
            this.start = start;
        }

        int chunk() {
            return chunkOrder[turn];
        }

        int end() {
            return start + chunkRows.get(chunk());
        }

        int row(int position) {
            if (rowOrder == null) {
                Statement seed = seeded("assay/row-order/1").number(epoch).number(chunk());
                rowOrder = Shuffle.permutation(chunkRows.get(chunk()), seed);
            }
            return rowOrder[position - start];
        }
    }
}
