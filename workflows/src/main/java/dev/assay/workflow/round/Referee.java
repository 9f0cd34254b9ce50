package dev.assay.workflow.round;

import dev.assay.workflow.message.FailureType;
import dev.assay.workflow.owner.Owner;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.work.Assignment;
import java.util.List;

/** Asks the owner's side to run some work itself. */
final class Referee {
    private final Terms terms;
    private final Tasks tasks;

    Referee(Terms terms, Tasks tasks) {
        this.terms = terms;
        this.tasks = tasks;
    }

    /**
     * Replays an assignment, up to the first boundary at which a claim is false. A fault that shows from the round's own
     * start weights is no host's doing, so it is thrown, and fails the job.
     */
    Ruling replay(Assignment assignment, List<Boundary> claims) {
        if (!terms.plan().refereed()) {
            return Ruling.NO_REFEREE;
        }
        String place = assignment.work().place();
        Ruling ruling = Owner.at(place).referee(tasks.newTask(assignment.work()), assignment, claims);
        if (ruling.fault() != null && assignment.coversAll()) {
            throw FailureType.JOB_FAULT.failure(place + ": " + ruling.fault());
        }
        return ruling;
    }
}
