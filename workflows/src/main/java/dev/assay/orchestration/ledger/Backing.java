package dev.assay.orchestration.ledger;

import dev.assay.orchestration.pool.Reply;
import dev.assay.workflow.chain.ChainPayroll;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.event.Objection;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.host.Lease;
import dev.assay.workflow.ledger.Payroll;
import dev.assay.workflow.message.HostName;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What stands behind a job's promises to its hosts. Credits have only the owner's word, and so none of these steps. */
public interface Backing {
    Backing OWNERS_WORD = new Backing() {};

    /**
     * Learns how to pay a host that has come, and answers with what speaks against it.
     *
     * @param promisedRows the most that it may yet be paid for, of what it has been given
     */
    default Reply<Optional<Objection>> enrol(HostIdentity host, Lease lease, LongSupplier promisedRows) {
        return new Reply.Answer<>(Optional.empty());
    }

    /** Sets the pay for so many more rows aside, unless that would take another deposit. */
    default boolean trySetAside(HostName host, long rows) {
        return true;
    }

    /** Returns once the host can be sure of the pay for so many more rows. */
    default void reserve(HostName host, long rows) {}

    /** The same, as it is given them. */
    default void handOver(HostName host, long rows) {}

    /** The deposit that {@link #reserve} is waiting for. */
    default long missing() {
        return 0;
    }

    /** The part of the deposits that is tied to hosts, beyond what they are promised. */
    default long stranded(Payroll payroll) {
        return 0;
    }

    /** Whether the tasks that a host has lost have tied up too much of that. */
    default boolean hasWasted(HostName host, Payroll payroll) {
        return false;
    }

    default void convict(HostName host) {}

    /** Makes the pay final that has been held for long enough. */
    default void afterRound(Payroll payroll) {}

    /** What the hosts would get if the job ended now. */
    default Map<HostName, Long> payable(Map<HostName, Long> earned) {
        return earned;
    }

    /** Makes that final, even if the workflow has been cancelled. */
    default Map<HostName, Long> close(Map<HostName, Long> earned) {
        return earned;
    }

    default @Nullable Chequebook book() {
        return null;
    }

    default ChainPayroll.@Nullable Saved save() {
        return null;
    }
}
