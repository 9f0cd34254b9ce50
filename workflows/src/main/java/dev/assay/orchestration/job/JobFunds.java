package dev.assay.orchestration.job;

import dev.assay.orchestration.ledger.Backing;
import dev.assay.orchestration.ledger.ChainBacking;
import dev.assay.orchestration.ledger.Escrow;
import dev.assay.orchestration.pool.HeldHosts;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.job.Workload;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.Effort;
import dev.assay.workflow.status.Journal;
import dev.assay.workflow.status.Payments;
import io.temporal.workflow.Workflow;
import java.util.Map;
import java.util.function.IntSupplier;

/** A job's money: what its deposits cover, what its hosts have earned, and what stands behind that pay. */
final class JobFunds {
    private final Workload workload;
    private final Escrow escrow;
    private final HeldHosts held;
    private final IntSupplier finishedRounds;
    private final Payroll payroll;
    private final Backing backing;

    JobFunds(
            JobKey key,
            Carried carried,
            Workload workload,
            Escrow escrow,
            HeldHosts held,
            Journal journal,
            IntSupplier finishedRounds) {
        this.workload = workload;
        this.escrow = escrow;
        this.held = held;
        this.finishedRounds = finishedRounds;
        this.payroll = new Payroll(carried.payroll(), workload.price(), this::usableDeposits, Workflow::await);
        ChainPayroll.Saved chain = carried.chain();
        this.backing = chain == null
                ? Backing.OWNERS_WORD
                : new ChainBacking(
                        key,
                        new ChainPayroll(chain, workload.terms(chain.book()), escrow::deposited),
                        this::reservableAhead,
                        held,
                        workload.job().timeouts(),
                        journal);
    }

    Payroll payroll() {
        return payroll;
    }

    Backing backing() {
        return backing;
    }

    /** Whether no round has ended, and no host has earned anything. */
    boolean areUntouched() {
        return finishedRounds.getAsInt() == 0 && payroll.earnedRows().isEmpty();
    }

    /** Plans for the rounds that are left. Returns the rows to cover now: the next round's, or at first the whole estimate's. */
    long budgetNextRound(Effort estimate) {
        int round = finishedRounds.getAsInt();
        payroll.expect(workload.trainingRows(round, workload.job().training().rounds()));
        return areUntouched()
                ? workload.price().rows(estimate.tflops() + estimate.verificationTflops()) + workload.marginRows()
                : workload.trainingRows(round, round + 1);
    }

    long missing() {
        return Math.max(payroll.missing(), backing.missing());
    }

    Map<HostName, Long> earned() {
        return backing.payable(payroll.earned());
    }

    Payments payments() {
        return Payments.running(escrow.deposited(), earned(), missing()).on(backing.book());
    }

    void payWhatIsDue() {
        backing.afterRound(payroll);
    }

    void forfeit(HostName host) {
        payroll.forfeit(host);
    }

    /** Pays the hosts, and refunds the rest. */
    Payments settle() {
        return Payments.settled(escrow.settle(backing.close(payroll.earned()))).on(backing.book());
    }

    private long usableDeposits() {
        return escrow.deposited() - backing.stranded(payroll);
    }

    /** A host's share of the work that is left, as far as the job could finish without it and one round more. */
    private long reservableAhead() {
        long left = workload.rows(
                finishedRounds.getAsInt(), workload.job().training().rounds());
        long spare = Math.max(0, payroll.leftAfter(left + workload.rows(0, 1)));
        return Math.min(spare, workload.price().cover(left)) / Math.max(2, held.size());
    }
}
