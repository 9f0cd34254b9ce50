package dev.assay.orchestration.job;

import dev.assay.orchestration.pool.HostPool;
import dev.assay.orchestration.round.Progress;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.event.Event;
import dev.assay.workflow.job.Forecast;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.owner.Plan;
import dev.assay.workflow.spec.JobSpec;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Journal;
import org.jspecify.annotations.Nullable;

/**
 * A job's state on its way from one run to the next.
 *
 * @param protocol the one that the job started under
 * @param forecast missing while the job is still waiting for its first hosts
 * @param deposited missing for a job that is free
 * @param chain missing unless it pays in tokens
 */
record Carried(
        int protocol,
        JobSpec job,
        Plan plan,
        @Nullable Forecast forecast,
        Progress progress,
        Journal.Saved journal,
        HostPool.Saved pool,
        Payroll.Saved payroll,
        @Nullable Long deposited,
        boolean stopRequested,
        ChainPayroll.@Nullable Saved chain) {
    static Carried start(JobSpec job, Plan plan, Journal journal, @Nullable Chequebook onChain) {
        plan.notes().forEach(said -> journal.note(new Event.Assumed(said)));
        return new Carried(
                JobStatus.PROTOCOL,
                job,
                plan,
                null,
                Progress.start(plan.initial()),
                journal.save(),
                HostPool.Saved.EMPTY,
                Payroll.Saved.EMPTY,
                null,
                false,
                onChain == null ? null : ChainPayroll.Saved.start(onChain));
    }
}
