package dev.assay.dataset;

/** Hears how far a long piece of work has come. It may be told for every row, so it must be cheap. */
@FunctionalInterface
public interface RowProgress {
    RowProgress UNSEEN = (stage, rows, total) -> {};

    /** The total is 0 while it is not known. */
    void report(String stage, long rows, long total);
}
