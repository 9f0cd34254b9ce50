package dev.assay.workflow.job;

import dev.assay.executor.Evaluation;
import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.status.Metrics;
import dev.assay.workflow.status.ModelScore;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model that a job has made.
 *
 * @param round the round that made it, or 0 for the first weights
 * @param metrics only for the model that the job delivers
 * @param tests what the sites say of that model, by shard
 * @param loss the mean of those, if there are any
 * @param start how the starting weights did, if they were a candidate
 * @param test how it does on the owner's test split
 */
public record Outcome(
        int round,
        Weights weights,
        @Nullable Metrics metrics,
        Map<Integer, Evaluation> tests,
        @Nullable Double loss,
        @Nullable Double accuracy,
        @Nullable ModelScore start,
        @Nullable ModelScore test) {

    public Outcome(
            int round,
            Weights weights,
            @Nullable Metrics metrics,
            Map<Integer, Evaluation> tests,
            @Nullable Double loss,
            @Nullable Double accuracy) {
        this(round, weights, metrics, tests, loss, accuracy, null, null);
    }

    public Outcome(int round, Weights weights, @Nullable Metrics metrics) {
        this(round, weights, metrics, Map.of(), null, null);
    }

    public Outcome with(@Nullable ModelScore ofStart, @Nullable ModelScore onTest) {
        return new Outcome(round, weights, metrics, tests, loss, accuracy, ofStart, onTest);
    }
}
