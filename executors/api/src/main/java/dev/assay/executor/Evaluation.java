package dev.assay.executor;

/**
 * How a model did on some rows.
 *
 * @param rows the number of labels, so that each position of a sequence counts as a row
 * @param correct 0 for regression
 * @param lossSum the sum of the rows' cross-entropies or squared errors, whatever loss the model trains with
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
