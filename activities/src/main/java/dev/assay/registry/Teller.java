package dev.assay.registry;

import dev.assay.crypto.Identity;
import dev.assay.crypto.Signature;
import dev.assay.orchestration.activity.BankActivities;
import dev.assay.orchestration.ledger.Ledger;
import dev.assay.store.Records;
import dev.assay.store.Vault;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.ledger.Wallet;
import dev.assay.workflow.ledger.Withdrawal;
import dev.assay.workflow.message.JobKey;
import java.util.List;

/** Deals with the ledger for jobs and hosts, and signs what it has done. */
public final class Teller implements BankActivities {
    private final Identity owner;
    private final Treasury treasury;
    private final Vault vault;

    public Teller(Identity owner, Treasury treasury, Vault vault) {
        this.owner = owner;
        this.treasury = treasury;
        this.vault = vault;
    }

    @Override
    public void openEscrow(JobKey job) {
        treasury.change(ledger -> {
            ledger.open(job);
            return true;
        });
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        return treasury.change(ledger -> ledger.deposit(job, funding));
    }

    @Override
    public Signature settle(JobKey job, Settlement settlement) {
        treasury.settleIfOpen(job, settlement);
        return owner.sign(settlement.statement(job));
    }

    @Override
    public Sealed storePage(List<Entry> entries) {
        return new Records(vault).store(entries);
    }

    public Wallet wallet(HostIdentity host) {
        Ledger.Holding holding = treasury.holding(host.name());
        return new Wallet(
                holding.balance(), holding.last() == null ? null : Receipt.sign(owner, host.keys(), holding.last()));
    }

    public Receipt withdraw(HostIdentity host, long sequence, long credits) {
        return Receipt.sign(
                owner,
                host.keys(),
                treasury.change(ledger -> ledger.withdraw(new Withdrawal(host.name(), sequence, credits))));
    }
}
