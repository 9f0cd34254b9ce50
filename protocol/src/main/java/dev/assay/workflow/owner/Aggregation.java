package dev.assay.workflow.owner;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.verification.UpdateStatistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of aggregating a round.
 *
 * @param model missing if any update is, or if there is a fault
 * @param fault how the model failed on the aggregate, which may be the doing of a false update
 * @param missingShards the shards whose uploads are gone from the store
 * @param ownerBytes what the coordinator has moved for the job since its last aggregate; missing unless hosts reach
 *     the store directly
 */
public record Aggregation(
        @Nullable Merged model,
        List<Integer> missingShards,
        @Nullable String fault,
        @Nullable Long ownerBytes) {
    public Aggregation(@Nullable Merged model, List<Integer> missingShards, @Nullable String fault) {
        this(model, missingShards, fault, null);
    }

    public Aggregation withOwnerBytes(long bytes) {
        return new Aggregation(model, missingShards, fault, bytes);
    }

    /**
     * The new model, and what the screens need.
     * @param accuracy missing for regression
     * @param loss missing where the owner holds no rows to score on
     * @param startLoss of the round's start weights, on the rows that each update's loss was measured on
     * @param trainingLoss on a sample of the training rows
     * @param monitored the figure that the job monitors, unless that is the loss or the accuracy
     */
    public record Merged(
            Weights weights,
            @Nullable Double accuracy,
            @Nullable Double loss,
            double startLoss,
            List<UpdateStatistics> updates,
            @Nullable Double trainingLoss,
            @Nullable Double monitored) {
        public Merged(
                Weights weights,
                @Nullable Double accuracy,
                @Nullable Double loss,
                double startLoss,
                List<UpdateStatistics> updates) {
            this(weights, accuracy, loss, startLoss, updates, null, null);
        }
    }
}
