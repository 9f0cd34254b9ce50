package dev.assay.orchestration.simulation;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Signature;
import dev.assay.orchestration.activity.BankActivities;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.List;
import java.util.Map;

/** Keeps the real books directly, without the ledger's workflow. */
final class FakeBank implements BankActivities {
    final Books books = new Books(Books.Saved.EMPTY, () -> 0);
    private final Identity owner;
    private final FakeStore store;

    FakeBank(Identity owner, FakeStore store) {
        this.owner = owner;
        this.store = store;
    }

    @Override
    public void openEscrow(JobKey job) {
        books.open(job);
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        return books.deposit(job, funding);
    }

    @Override
    public void holdPay(JobKey job, Map<HostName, Long> earned) {
        books.hold(job, earned);
    }

    @Override
    public Signature settle(JobKey job, Settlement settlement) {
        books.settle(job, settlement.paid());
        return owner.sign(settlement.statement(job));
    }

    @Override
    public Sealed storePage(List<Entry> entries) {
        return store.put(entries.toArray(Entry[]::new), 100);
    }
}
