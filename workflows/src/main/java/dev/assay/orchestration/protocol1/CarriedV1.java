package dev.assay.orchestration.protocol1;

import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.owner.Plan;
import org.jspecify.annotations.Nullable;

/**
 * A job's state on its way from one run to the next.
 *
 * @param forecast missing while the job is still waiting for its first hosts
 * @param deposited missing for a job that is free
 */
record CarriedV1(
        Plan plan,
        @Nullable Forecast forecast,
        ProgressV1 progress,
        JournalV1.Saved journal,
        HostPoolV1.Saved pool,
        Payroll.Saved payroll,
        @Nullable Long deposited,
        boolean stopRequested) {
    static CarriedV1 start(Plan plan, JournalV1 journal) {
        plan.notes().forEach(journal::note);
        return new CarriedV1(
                plan,
                null,
                ProgressV1.start(plan.initial()),
                journal.save(),
                HostPoolV1.Saved.EMPTY,
                Payroll.Saved.EMPTY,
                null,
                false);
    }
}
