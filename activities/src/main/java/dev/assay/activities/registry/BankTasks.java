package dev.assay.activities.registry;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Signature;
import dev.assay.orchestration.activity.BankActivities;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Deals with the ledger for jobs and hosts, and signs what it has done. */
public final class BankTasks implements BankActivities {
    private final Identity owner;
    private final LedgerClient credits;
    private final Settlers settlers;
    private final Vault vault;

    public BankTasks(Identity owner, WorkflowClient client, Vault vault, Supplier<ChainSettler> chain) {
        this.settlers = new Settlers(client, vault, chain);
        this.owner = owner;
        this.credits = new LedgerClient(client, vault);
        this.vault = vault;
    }

    @Override
    public void openEscrow(JobKey job) {
        credits.tell(ledger -> ledger.open(job));
    }

    @Override
    public void holdPay(JobKey job, Map<HostName, Long> earned) {
        credits.tell(ledger -> ledger.hold(job, earned));
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        return settlers.deposit(job, funding);
    }

    @Override
    public Signature settle(JobKey job, Settlement settlement) {
        if (!settlers.settleIfOpen(job, settlement)) {
            Settlement booked = credits.booked(job);
            if (!settlement.paid().entrySet().stream()
                    .allMatch(pay -> pay.getValue().equals(booked.paid().getOrDefault(pay.getKey(), 0L)))) {
                throw FailureType.JOB_FAULT.failure("its escrow was closed by someone else, with " + booked.paid()
                        + " paid, so its hosts cannot get the " + settlement.paid() + " that they earned");
            }
        }
        return owner.sign(settlement.statement(job));
    }

    @Override
    public Sealed storePage(List<Entry> entries) {
        return vault.storeRecord(entries);
    }

    public Wallet wallet(HostIdentity host) {
        Ledger.Holding holding = credits.holding(host.name());
        return new Wallet(
                holding.balance(), holding.last() == null ? null : Receipt.sign(owner, host.keys(), holding.last()));
    }

    public Receipt withdraw(HostIdentity host, long sequence, long amount) {
        return Receipt.sign(
                owner,
                host.keys(),
                credits.change(ledger -> ledger.withdraw(new Withdrawal(host.name(), sequence, amount))));
    }
}
