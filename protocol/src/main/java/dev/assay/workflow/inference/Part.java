package dev.assay.workflow.inference;

/** Consecutive rows of a request's input, which one task computes. Both {@code index} and {@code firstRow} count from 0. */
public record Part(int index, long firstRow, int rows) {
    public String place() {
        return "part " + index;
    }
}
