package dev.assay.workflow.work;

import dev.assay.executor.ModelSpec;
import dev.assay.workflow.spec.DataSpec;
import dev.assay.workflow.spec.RateSchedule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is the same for all of a job's work.
 *
 * @param batchShapes every number of rows that a batch of this job has, since each may take another kernel
 * @param coding missing where the end weights are uploaded as they are
 * @param resident how a site reads its own rows; missing where the owner sends them
 * @param roundsBefore those of the jobs that this one continues; missing if it continues none
 */
public record Recipe(
        String executor,
        ModelSpec model,
        int batchSize,
        List<Integer> batchShapes,
        double learningRate,
        RateSchedule schedule,
        long seed,
        @Nullable Coding coding,
        @Nullable DataSpec resident,
        @Nullable Integer roundsBefore) {

    /** For a job that continues no other. */
    public Recipe(
            String executor,
            ModelSpec model,
            int batchSize,
            List<Integer> batchShapes,
            double learningRate,
            RateSchedule schedule,
            long seed,
            @Nullable Coding coding,
            @Nullable DataSpec resident) {
        this(executor, model, batchSize, batchShapes, learningRate, schedule, seed, coding, resident, null);
    }
    /** For the owner's rows, with no codec. */
    public Recipe(
            String executor,
            ModelSpec model,
            int batchSize,
            List<Integer> batchShapes,
            double learningRate,
            RateSchedule schedule,
            long seed) {
        this(executor, model, batchSize, batchShapes, learningRate, schedule, seed, null, null);
    }

    /** With a learning rate that never changes. */
    public Recipe(
            String executor,
            ModelSpec model,
            int batchSize,
            List<Integer> batchShapes,
            double learningRate,
            long seed) {
        this(executor, model, batchSize, batchShapes, learningRate, RateSchedule.CONSTANT, seed);
    }

    Recipe withoutDefinition() {
        return with(model.withDefinition(Map.of()));
    }

    public Recipe with(ModelSpec other) {
        return new Recipe(
                executor, other, batchSize, batchShapes, learningRate, schedule, seed, coding, resident, roundsBefore);
    }
}
