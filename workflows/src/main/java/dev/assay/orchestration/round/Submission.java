package dev.assay.orchestration.round;

import dev.assay.workflow.blob.Weights;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.event.TaskPlace;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.verification.Commitment;
import dev.assay.workflow.verification.Ending;
import dev.assay.workflow.verification.Suspicion;
import dev.assay.workflow.work.Assignment;
import dev.assay.workflow.work.ShardRound;
import java.util.List;

/**
 * A trainer's signed result.
 *
 * @param whole the work that it was given
 * @param startedEpochMillis when it was given that
 */
record Submission(
        HeldHost trainer,
        Assignment whole,
        Weights start,
        Commitment commitment,
        Payroll.Wage wage,
        long startedEpochMillis) {
    static boolean differ(List<Submission> replicas) {
        return replicas.stream()
                        .map(replica -> replica.commitment.boundaries())
                        .distinct()
                        .count()
                > 1;
    }

    ShardRound work() {
        return whole.work();
    }

    Ending ending() {
        return Ending.of(work(), commitment.boundaries());
    }

    long modelBytes() {
        return start.sealed().blob().size();
    }

    String place() {
        return work().place() + ", " + trainer.name();
    }

    Event replayedInFull(Suspicion why) {
        return new Event.ReplayedInFull(trainer.name(), TaskPlace.of(work()), why);
    }
}
