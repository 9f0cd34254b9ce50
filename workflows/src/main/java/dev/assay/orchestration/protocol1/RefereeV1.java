package dev.assay.orchestration.protocol1;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.owner.Ruling;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.verification.Boundary;
import dev.assay.workflow.verification.Checks;
import dev.assay.workflow.verification.Replay;
import dev.assay.workflow.work.Assignment;
import java.util.List;

/** Has some work run by the owner's side: the coordinator, or else a host that the owner trusts. */
final class RefereeV1 {
    private final Terms terms;
    private final HostPoolV1 pool;
    private final TasksV1 tasks;

    RefereeV1(Terms terms, HostPoolV1 pool, TasksV1 tasks) {
        this.terms = terms;
        this.pool = pool;
        this.tasks = tasks;
    }

    /**
     * Replays an assignment, at least up to the first boundary at which a claim is false. A fault that shows from the
     * round's own start weights is no host's doing, so it is thrown, and fails the job.
     */
    Ruling replay(Assignment assignment, List<Boundary> claims) {
        if (terms.job().isResident()) {
            return Ruling.NO_REFEREE;
        }
        String place = assignment.work().place();
        Ruling ruling = terms.plan().refereed()
                ? Stubs.owner(place).referee(tasks.newTask(assignment.work()), assignment, claims)
                : Ruling.NO_REFEREE;
        for (HostName trusted : pool.trusted()) {
            if (ruling.equals(Ruling.NO_REFEREE)) {
                ruling = pool.take(trusted).map(host -> ask(host, assignment)).orElse(ruling);
            }
        }
        if (ruling.fault() != null && assignment.coversAll()) {
            throw FailureType.JOB_FAULT.failure(place + ": " + ruling.fault());
        }
        return ruling;
    }

    private Ruling ask(HeldHost host, Assignment assignment) {
        Payroll.Wage wage = tasks.hire(host, assignment, /* training= */ false);
        ReplyV1<Replay> reply = tasks.replay(host, assignment);
        if (reply instanceof ReplyV1.Answer<Replay> answer) {
            boolean asAsked =
                    Checks.replay(answer.value(), assignment.reached()).isEmpty();
            wage.settle(asAsked);
            return asAsked ? new Ruling(answer.value(), null) : Ruling.NO_REFEREE;
        }
        wage.settle(false);
        ReplyV1.Loss<?> loss = (ReplyV1.Loss<?>) reply;
        if (loss.claimsFault()) {
            return new Ruling(null, loss.reason());
        }
        pool.lost(host.name(), host.lease(), assignment.work().place(), loss);
        return Ruling.NO_REFEREE;
    }
}
