package dev.assay.activities.registry;

import dev.assay.store.Vault;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.JobKey;
import io.temporal.client.WorkflowClient;
import java.util.Optional;
import java.util.function.Supplier;

/** Hands each escrow to the settler that it was opened with. */
public final class Settlers {
    /** For a coordinator that has none. */
    public static final Supplier<ChainSettler> NO_CHAIN = () -> {
        throw ChainException.refused("this coordinator has no chain");
    };

    private final LedgerClient ledger;
    private final Supplier<ChainSettler> chain;

    /** The chain's is asked for only by a job that pays in tokens. */
    public Settlers(WorkflowClient client, Vault vault, Supplier<ChainSettler> chain) {
        this.ledger = new LedgerClient(client, vault);
        this.chain = chain;
    }

    long deposit(JobKey job, Funding funding) {
        return of(ledger.escrow(job)).deposit(job, funding);
    }

    /** Returns whether the escrow was open. */
    boolean settleIfOpen(JobKey job, Settlement settlement) {
        Optional<Books.Open> open = ledger.escrow(job);
        // An earlier attempt may have closed it, and died before the store had a copy.
        if (open.isPresent() || settlement.deposited() > 0) {
            of(open).settle(job, settlement.paid());
        }
        return open.isPresent();
    }

    /** For work whose history is gone: pays what the ledger was last told that the hosts had earned. */
    Settlement settleAsHeld(JobKey job) {
        Optional<Books.Open> open = ledger.escrow(job);
        open.ifPresent(escrow -> of(open).settle(job, escrow.held()));
        return ledger.booked(job);
    }

    private Settler of(Optional<Books.Open> escrow) {
        return escrow.filter(Books.Open::onChain).isPresent() ? new ChainTasks(chain) : new CreditSettler(ledger);
    }
}
