package dev.assay.workflow.spec;

import org.jspecify.annotations.Nullable;

/**
 * The figure on the held-out rows that chooses the best round, stops a job early, and ranks the jobs of a sweep.
 *
 * @param lowest whether a lower figure is the better one
 */
public record Monitor(String name, boolean lowest) {
    public static final Monitor LOSS = new Monitor("loss", true);
    public static final Monitor ACCURACY = new Monitor("accuracy", false);

    /** With the direction that the name suggests. */
    static Monitor named(String name) {
        return new Monitor(
                name,
                name.matches(
                        "(?is).*(loss|error|perplexity)|(.*[^a-z])?(r?mse|mae|mape)|(?-i:.*[a-z](R?MSE|Rmse|Mse|MAP?E|Map?e))"));
    }

    /** Whether it takes all of a model's metrics, since a round is scored without it. */
    public boolean takesMetrics() {
        return !name.equals(LOSS.name) && !name.equals(ACCURACY.name);
    }

    /** Its own among a model's figures, if the model has it. */
    public @Nullable Double pick(double loss, @Nullable Double accuracy, @Nullable Double monitored) {
        if (takesMetrics()) {
            return monitored;
        }
        return name.equals(LOSS.name) ? Double.valueOf(loss) : accuracy;
    }

    /** Lower for a better figure, and highest for none. */
    public double rank(@Nullable Double figure) {
        if (figure == null || figure.isNaN()) {
            return Double.POSITIVE_INFINITY;
        }
        return lowest ? figure : -figure;
    }
}
