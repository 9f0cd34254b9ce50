package dev.assay.audit;

import dev.assay.crypto.PublicIdentity;
import dev.assay.crypto.Signature;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.Payments;
import java.util.List;

/** Checks what became of an escrow against the deposits and the settlement that the histories show. */
final class Settlements {
    static final String PLACE = "result.json, ledger";

    private Settlements() {}

    static void check(PublicIdentity owner, JobKey key, List<RunHistory> runs, Payments stated) {
        Settlement settlement = Settlement.of(stated.deposited(), stated.paid());
        if (stated.refunded() != settlement.refunded() || stated.refunded() < 0) {
            throw new AuditException(PLACE, "the payouts and the refund do not add up to the deposits");
        }
        long deposited = RunHistory.calls(runs, "Deposit")
                .flatMap(call -> call.answer(Long.class).stream())
                .reduce(0L, Math::max);
        if (stated.deposited() != deposited) {
            throw new AuditException(
                    PLACE, "the histories show " + deposited + " credits deposited, not " + stated.deposited());
        }

        RunHistory.calls(runs, "Settle").forEach(call -> {
            Trees.requireSame(
                    call.place(), "the settlement", Trees.of(call.argument(1, Settlement.class)), Trees.of(settlement));
            Runnable check = () -> call.answer(Signature.class)
                    .ifPresent(signature -> owner.verify(settlement.statement(key), signature));
            Evidence.verify(call, "the owner's signature on the settlement", check);
        });
    }
}
