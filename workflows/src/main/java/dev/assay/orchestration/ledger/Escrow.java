package dev.assay.orchestration.ledger;

import dev.assay.orchestration.activity.BankActivities;
import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.flow.Parallel;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.OnChain;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One job's account in the ledger, as the job sees it. A job that never opens it does not touch the ledger. */
public final class Escrow {
    private final JobKey job;
    private boolean open;
    private boolean closing;
    private boolean onChain;
    private boolean depositing;
    private long deposited;

    public Escrow(JobKey job) {
        this(job, null, false);
    }

    /** An escrow that an earlier run opened has what that run says was deposited. */
    public Escrow(JobKey job, @Nullable Long carried, boolean onChain) {
        this.job = job;
        this.onChain = onChain;
        this.open = carried != null;
        this.deposited = carried == null ? 0 : carried;
    }

    /** Whatever happens afterwards, the job has to {@link #settle}. */
    public void open() {
        regardless(() -> Stubs.bank("open the escrow").openEscrow(job));
        open = true;
    }

    /** The same for a job that pays in tokens. */
    public Chequebook openOnChain(OnChain settings) {
        Chequebook empty =
                Parallel.regardless(() -> Stubs.chain("open the escrow").openOnChain(job, settings));
        open = true;
        onChain = true;
        return empty;
    }

    /** For a job that is free, so that a deposit is refused and does not wait. */
    public void forgo() {
        closing = true;
    }

    public long deposited() {
        return deposited;
    }

    /** What the next run starts from. */
    public @Nullable Long carried() {
        return open ? deposited : null;
    }

    public void requireDepositable() {
        if (closing) {
            throw FailureType.REFUSED.failure(
                    open ? "the job has ended, and takes no deposit" : "the job has no price, and takes no deposit");
        }
    }

    /** Returns all that has been deposited. Once begun it is seen through, so that the job knows what the ledger knows. */
    public long deposit(Funding funding) {
        regardless(() -> {
            // The contract is told each new total, so deposits on a chain take turns.
            Workflow.await(() -> (open || closing) && !depositing);
            requireDepositable();
            depositing = onChain;
            try {
                long held = bank(funding.credits() + " credits").deposit(job, funding);
                deposited = Math.max(deposited, held);
            } catch (ActivityFailure refusal) {
                throw FailureType.REFUSED.failure(FailureType.message(refusal));
            } finally {
                depositing = false;
            }
        });
        return deposited;
    }

    /** From now on, tells the ledger what the hosts have earned whenever there is news. Nothing waits for that. */
    public void keepPayHeld(Supplier<?> news, Supplier<Map<HostName, Long>> earned) {
        if (!open) {
            return;
        }
        regardless(() -> {
            Promise<Void> unused = Async.procedure(() -> {
                        Map<HostName, Long> told = Map.of();
                        while (!closing) {
                            Object seen = news.get();
                            Map<HostName, Long> now = earned.get();
                            if (!now.equals(told)) {
                                told = now;
                                Stubs.bank("what the hosts have earned so far").holdPay(job, now);
                            }
                            Workflow.await(() -> !news.get().equals(seen));
                        }
                    })
                    .exceptionally(refused -> null);
        });
    }

    /** Waits for deposits that are under way, pays the hosts, and refunds the rest. */
    public Settlement settle(Map<HostName, Long> earned) {
        closing = true;
        regardless(() -> {
            Workflow.await(Workflow::isEveryHandlerFinished);
            if (open) {
                bank("pay and refund").settle(job, Settlement.of(deposited, earned));
            }
        });
        return Settlement.of(deposited, earned);
    }

    private BankActivities bank(String summary) {
        return onChain ? Stubs.bankOnChain(summary) : Stubs.bank(summary);
    }

    private static void regardless(Runnable action) {
        Workflow.newDetachedCancellationScope(action).run();
    }
}
