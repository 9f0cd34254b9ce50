package dev.assay.workflow.work;

import dev.assay.executor.ModelSpec;
import dev.assay.workflow.spec.RateSchedule;
import java.util.List;

/**
 * What is the same for all of a job's work.
 *
 * @param batchShapes every number of rows that a batch of this job has, since each may take another kernel
 */
public record Recipe(
        String executor,
        ModelSpec model,
        int batchSize,
        List<Integer> batchShapes,
        double learningRate,
        RateSchedule schedule,
        long seed) {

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
}
