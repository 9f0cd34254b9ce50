package dev.assay.evm;

import dev.assay.activities.registry.ChainSettler;
import dev.assay.activities.registry.Chequebooks;
import dev.assay.activities.registry.LedgerClient;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.Vault;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.RefusedException;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.OnChain;
import io.temporal.client.WorkflowClient;
import java.util.Map;
import java.util.stream.LongStream;

/** Settles a job in tokens. The chain comes first and the ledger last, so an open account means that work is left. */
public final class EvmSettler implements ChainSettler {
    private final OwnerAccount owner;
    private final LedgerClient ledger;
    private final Chequebooks books;

    public EvmSettler(OwnerAccount owner, WorkflowClient client, Vault vault) {
        this.owner = owner;
        this.ledger = new LedgerClient(client, vault);
        this.books = new Chequebooks(vault);
    }

    @Override
    public Chequebook openOnChain(JobKey job, OnChain settings) {
        var unusedUnlessUndeployed = owner.escrow().credit();
        Chequebook empty = Chequebook.empty(owner.job(job), settings.stake());
        books.keep(job, owner.sign(empty));
        ledger.tell(accounts -> accounts.openOnChain(job));
        return empty;
    }

    @Override
    public long deposit(JobKey job, Funding funding) {
        long total;
        try {
            // On a copy of the books, which know whether this request has come before.
            total = new Books(ledger.books(), () -> 0).deposit(job, funding);
        } catch (RefusedException e) {
            throw FailureType.REFUSED.failure(String.valueOf(e.getMessage()));
        }
        requireOpen(owner.secure(new Chequebook(stored(job).job(), 0, total, 0, Map.of())));
        return ledger.change(accounts -> accounts.deposit(job, funding));
    }

    @Override
    public Vetted vetPayee(ChainTerms terms, HostIdentity host, Payee payee) {
        if (!ChainSignatures.isGood(payee, terms.job(), host)) {
            return new Vetted("it has not shown that the address is its own");
        }
        if (terms.stake() == 0) {
            return new Vetted(null);
        }
        Chain chain = owner.escrow().chain();
        long head = chain.head();
        // The head too, since a stake that has just been burned or given notice is as good as gone.
        boolean staked = LongStream.of(chain.confirmed(head), head)
                .mapToObj(block ->
                        owner.escrow().stake(payee.address(), terms.job().owner(), block))
                .allMatch(stake -> stake.amount() >= terms.stake() && stake.leavesAt() == 0);
        return new Vetted(
                staked
                        ? null
                        : "it lacks the job's stake. On its machine, run 'assay chain stake " + terms.stake()
                                + " --owner " + terms.job().owner() + "'");
    }

    @Override
    public void secure(JobKey job, Chequebook book) {
        var unused = signCheques(job, book);
        requireOpen(owner.secure(book));
    }

    @Override
    public SignedChequebook signCheques(JobKey job, Chequebook book) {
        requireOwn(book.job());
        SignedChequebook signed = owner.sign(book);
        books.keep(job, signed);
        return signed;
    }

    @Override
    public void settle(JobKey job, Map<HostName, Long> paid) {
        Chequebook last = stored(job).closed(paid);
        // Before the end is on the chain, since a host that sees it gives up all that it has no cheque for.
        var unused = signCheques(job, last);
        owner.end(last);
        ledger.tell(accounts -> accounts.settle(job, last.cheques()));
    }

    private Chequebook stored(JobKey job) {
        Chequebook book = books.latest(job)
                .orElseThrow(() -> ChainException.unavailable("the store has lost the job's chequebook."))
                .book();
        requireOwn(book.job());
        return book;
    }

    /** Another coordinator may have the right settings. */
    private void requireOwn(ChainJob job) {
        if (job.chainId() != owner.escrow().chain().id()
                || !job.escrow().equals(owner.escrow().address())
                || !job.owner().equals(owner.address())) {
            throw ChainException.unavailable("the job pays from " + job.owner() + " in the token " + job.token()
                    + " on chain " + job.chainId() + ", and this coordinator has other settings.");
        }
    }

    private static void requireOpen(boolean open) {
        if (!open) {
            throw FailureType.REFUSED.failure(
                    "the job's escrow on the chain was ended from outside, so it can pay for no more work");
        }
    }
}
