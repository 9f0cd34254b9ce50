package dev.assay.host;

import dev.assay.evm.ChainSignatures;
import dev.assay.evm.PayeeAccount;
import dev.assay.gateway.wire.GatewayLink;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.chain.ChainJob;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Cheque;
import dev.assay.workflow.chain.PayeeBook;
import dev.assay.workflow.message.Text;
import io.grpc.StatusRuntimeException;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches a host's cheques, cashes them, and hands back what is left of its reservations. */
public record Cashier(PayeeAccount account, GatewayLink link) {
    private static final Logger LOG = LoggerFactory.getLogger(Cashier.class);

    /**
     * What came of it.
     *
     * @param cashed what the host has had of the job in all
     */
    public record Visit(PayeeBook book, long cashed) {}

    /** The book with the owner's latest cheque, if that is good. Empty if the owner does not answer. */
    Optional<PayeeBook> withLatestCheque(PayeeBook book) {
        Optional<Cheque> latest;
        try {
            latest = link.cheque(book.job()).filter(cheque -> cheque.total() > book.chequeTotal());
        } catch (StatusRuntimeException e) {
            return Optional.empty();
        }
        if (latest.isPresent()
                && !ChainSignatures.isGood(latest.get(), book.terms().job(), book.payee())) {
            LOG.warn(
                    "The owner's cheque for job {} is not good",
                    Text.harmless(book.job().id()));
            return Optional.empty();
        }
        return Optional.of(latest.map(book::with).orElse(book));
    }

    /**
     * Cashes a job's cheque if the job has ended or its lock is running out, or else if it is wanted now.
     *
     * @param fetched gets the book with any new cheque, before anything can go wrong with cashing it
     */
    public Visit visit(PayeeBook known, boolean cashNow, Consumer<PayeeBook> fetched) {
        if (!known.payee().equals(account.address())) {
            throw ChainException.refused("job " + Text.harmless(known.job().id()) + " pays " + known.payee()
                    + ", and the keystore is another account's.");
        }
        ChainJob job = known.terms().job();
        // The chain first: the last cheque is there to be fetched before the end is on the chain.
        PayeeAccount.Cover cover = account.cover(job);
        Optional<PayeeBook> answered = withLatestCheque(known);
        PayeeBook book = answered.orElse(known);
        fetched.accept(book);
        if (!cover.open()) {
            boolean abandoned = System.currentTimeMillis() - book.sinceEpochMillis() > ChainTerms.LOCK.toMillis();
            return new Visit(book.withClosed(cover.ended() || (cover.lapsed() && abandoned)), cover.cashed());
        }
        long cashed = cover.cashed();
        if (book.cheque() != null
                && (cashNow || cover.ended() || cover.lockLeft().compareTo(ChainTerms.LEAST_LOCK) < 0)) {
            account.cash(job, book.cheque());
            cashed = Math.max(cashed, Math.min(book.chequeTotal(), cover.reserved()));
        }
        boolean done = (cover.ended() && answered.isPresent()) || cover.lapsed();
        if (done) {
            account.release(job);
        }
        return new Visit(book.withClosed(done), cashed);
    }
}
