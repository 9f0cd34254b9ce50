package dev.assay.executor;

/**
 * How a model did on some rows.
 *
 * @param lossSum the sum of the rows' losses
 */
public record Evaluation(long rows, long correct, double lossSum) {
    public static final Evaluation NONE = new Evaluation(0, 0, 0);

    public Evaluation plus(Evaluation other) {
        return new Evaluation(rows + other.rows, correct + other.correct, lossSum + other.lossSum);
    }

    public double accuracy() {
        return (double) correct / rows;
    }

    public double loss() {
        return lossSum / rows;
    }
}
