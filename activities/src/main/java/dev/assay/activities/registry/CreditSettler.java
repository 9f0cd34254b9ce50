package dev.assay.activities.registry;

import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.Map;

/** Settles in the owner's own credits, for which the ledger is all there is. */
record CreditSettler(LedgerClient ledger) implements Settler {
    @Override
    public long deposit(JobKey job, Funding funding) {
        return ledger.change(books -> books.deposit(job, funding));
    }

    @Override
    public void settle(JobKey job, Map<HostName, Long> paid) {
        ledger.tell(books -> books.settle(job, paid));
    }
}
