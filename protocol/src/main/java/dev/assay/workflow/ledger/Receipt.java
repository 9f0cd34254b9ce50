package dev.assay.workflow.ledger;

import dev.assay.crypto.Identity;
import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Sha256;
import dev.assay.crypto.Signature;
import dev.assay.crypto.Statement;

/** The owner's signed word that a host has withdrawn credits. What it is worth is between the two of them. */
public record Receipt(
        int version,
        Withdrawal withdrawal,
        Sha256 hostKeys,
        long entry,
        long epochMillis,
        PublicIdentity owner,
        Signature signature) {
    private static final int VERSION = 1;

    public static Receipt sign(Identity owner, PublicIdentity host, Books.Withdrawn done) {
        Statement statement = statement(done.request(), host.fingerprint(), done.entry(), done.epochMillis());
        return new Receipt(
                VERSION,
                done.request(),
                host.fingerprint(),
                done.entry(),
                done.epochMillis(),
                owner.publicIdentity(),
                owner.sign(statement));
    }

    /** Returns only if the owner that it names has signed it. */
    public void verify() {
        owner.verify(statement(withdrawal, hostKeys, entry, epochMillis), signature);
    }

    private static Statement statement(Withdrawal withdrawal, Sha256 hostKeys, long entry, long epochMillis) {
        return Statement.of("assay/receipt/1")
                .text(withdrawal.host().value())
                .hash(hostKeys)
                .number(withdrawal.sequence())
                .number(withdrawal.credits())
                .number(entry)
                .number(epochMillis);
    }
}
