package dev.assay.orchestration.round;

import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.workflow.job.Terms;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.pool.HeldHost;
import dev.assay.workflow.work.Assignment;
import io.temporal.failure.CanceledFailure;
import java.util.Optional;

/** Sets aside the pay for a task on a host that the caller has taken. */
record Hiring(Terms terms, Payroll payroll, Backing backing, HeldHosts held) {
    /** It waits for a deposit if it has to. */
    Payroll.Wage hire(HeldHost host, Assignment assignment, boolean training) {
        long rows = rows(assignment);
        Payroll.Wage wage = null;
        try {
            wage = payroll.promise(host.name(), rows, training);
            // Now, so that the wait for it does not make the host look late.
            backing.reserve(host.name(), rows);
            return wage;
        } catch (CanceledFailure e) {
            if (wage != null) {
                wage.settle(false);
            }
            held.free(host.name());
            throw e;
        }
    }

    /** For a second trainer of a shard-round, whose reservation must not keep the first from being judged. */
    Payroll.Wage hireBeside(HeldHost host, Assignment assignment, boolean backup) {
        return payroll.promise(host.name(), rows(assignment), backup);
    }

    /** As {@link #hire}, for a replay, unless the job has no credits to spare for it. */
    Optional<Payroll.Wage> hireIfSpare(HeldHost host, Assignment assignment) {
        return payroll.canSpare(rows(assignment))
                ? Optional.of(hire(host, assignment, /* training= */ false))
                : Optional.empty();
    }

    private long rows(Assignment assignment) {
        return terms.rows(assignment.work(), assignment.ranges());
    }
}
