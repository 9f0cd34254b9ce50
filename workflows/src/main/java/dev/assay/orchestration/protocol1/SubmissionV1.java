package dev.assay.orchestration.protocol1;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.work.ShardRound;

/**
 * A trainer's signed result.
 *
 * @param startedEpochMillis when it was given the task
 */
record SubmissionV1(HeldHost trainer, ShardRound work, Weights start, Commitment commitment, long startedEpochMillis) {
    long modelBytes() {
        return start.sealed().blob().size();
    }

    String place() {
        return work.place() + ", " + trainer.name();
    }
}
