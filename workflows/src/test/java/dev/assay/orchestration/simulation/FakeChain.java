package dev.assay.orchestration.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.crypto.Statement;
import dev.assay.orchestration.activity.ChainActivities;
import dev.assay.workflow.Examples;
import dev.assay.workflow.chain.Address;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Books;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.OnChain;
import java.util.Map;

/** A chain that holds whatever it is told to, at once. No signature is checked. */
public final class FakeChain implements ChainActivities {
    /** The last book that it has confirmed. */
    public Chequebook held;

    public int calls;
    public RuntimeException trouble;

    private final Books books;

    FakeChain(Books books) {
        this.books = books;
    }

    static Payee payee(FakeHost host) {
        Address address =
                new Address("0x" + Examples.hash(host.name.value()).hex().substring(24));
        return new Payee(address, "0x" + "00".repeat(65), host.identity.sign(Statement.of("any")));
    }

    @Override
    public Chequebook openOnChain(JobKey job, OnChain settings) {
        books.openOnChain(job);
        Address any = new Address("0x" + "11".repeat(20));
        return Chequebook.empty(new ChainJob(1, any, any, any, ChainJob.keyOf(job)), settings.stake());
    }

    @Override
    public Vetted vetPayee(ChainTerms terms, HostIdentity host, Payee payee) {
        return new Vetted(null);
    }

    @Override
    public void secure(JobKey job, Chequebook book) {
        if (trouble != null) {
            throw trouble;
        }
        assertThat(book.hosts().values().stream()
                        .mapToLong(Chequebook.Line::reserved)
                        .sum())
                .isLessThanOrEqualTo(book.deposited());
        held = book;
        calls++;
    }

    @Override
    public SignedChequebook signCheques(JobKey job, Chequebook book) {
        return new SignedChequebook(book, Map.of());
    }
}
