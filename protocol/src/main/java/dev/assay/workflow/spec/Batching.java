package dev.assay.workflow.spec;

/**
 * How one epoch over a shard is cut into batches. The last batch takes what is left, and a single row that is left
 * joins the batch before it, because batch normalisation cannot train on one row.
 */
public record Batching(int rows, int batchSize) {
    public int batches() {
        int full = rows / batchSize;
        return Math.max(1, rows % batchSize > 1 ? full + 1 : full);
    }

    public int firstRow(int batch) {
        return batch * batchSize;
    }

    /** The rows of so many steps, counted from the start of an epoch and on through the next ones. */
    public long rowsBefore(long steps) {
        return steps / batches() * rows + steps % batches() * batchSize;
    }

    public int largest() {
        return Math.max(rowsIn(0), rowsIn(batches() - 1));
    }

    public int rowsIn(int batch) {
        return batch == batches() - 1 ? rows - firstRow(batch) : batchSize;
    }
}
