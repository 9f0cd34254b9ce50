package dev.assay.workflow.status;

import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's credits.
 *
 * @param held what each host has earned so far; it is paid when the job ends
 * @param missing what the job is waiting for, in {@link JobState#AWAITING_FUNDS}
 * @param chain missing unless they are tokens
 */
public record Payments(
        long deposited,
        Map<HostName, Long> paid,
        long refunded,
        @Nullable Map<HostName, Long> held,
        @Nullable Long missing,
        @Nullable Chequebook chain) {
    public static Payments settled(Settlement settlement) {
        return new Payments(settlement.deposited(), settlement.paid(), settlement.refunded(), null, null, null);
    }

    public static Payments running(long deposited, Map<HostName, Long> held, long missing) {
        return new Payments(deposited, Map.of(), 0, held.isEmpty() ? null : held, missing == 0 ? null : missing, null);
    }

    /** How it was settled, or would be now. */
    public Settlement settlement() {
        return Settlement.of(deposited, held == null ? paid : held);
    }

    public Payments on(@Nullable Chequebook book) {
        return new Payments(deposited, paid, refunded, held, missing, book);
    }

    /** As they are settled for a workflow that was terminated. */
    public Payments closed() {
        return settled(settlement()).on(chain);
    }
}
