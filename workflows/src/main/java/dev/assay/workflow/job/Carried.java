package dev.assay.workflow.job;

import org.jspecify.annotations.Nullable;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.pool.HostPool;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.round.Progress;

/**
 * A job's state on its way from one run to the next.
 *
 * @param forecast missing while the job is still waiting for its first hosts
 * @param deposited missing for a job that is free
 */
public record Carried(
        Plan plan,
        @Nullable Forecast forecast,
        Progress progress,
        Journal.Saved journal,
        HostPool.Saved pool,
        Payroll.Saved payroll,
        @Nullable Long deposited,
        boolean stopRequested) {
    static Carried start(Plan plan) {
        return new Carried(plan, null, Progress.start(plan.initial()), Journal.Saved.EMPTY, HostPool.Saved.EMPTY, Payroll.Saved.EMPTY, null, false);
    }
}
