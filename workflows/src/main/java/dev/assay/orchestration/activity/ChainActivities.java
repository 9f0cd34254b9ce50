package dev.assay.orchestration.activity;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.chain.ChainTerms;
import dev.assay.workflow.chain.Chequebook;
import dev.assay.workflow.chain.Payee;
import dev.assay.workflow.chain.SignedChequebook;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.spec.OnChain;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** The owner's dealings with a chain. Each may run twice and counts once, and returns when the chain has confirmed it. */
@ActivityInterface
public interface ChainActivities {
    /** Opens the job's account in the ledger, or fails as {@link FailureType#INVALID_JOB} if there is no chain to use. */
    Chequebook openOnChain(JobKey job, OnChain settings);

    /** Checks that the address is the host's, and has the stake. */
    Vetted vetPayee(ChainTerms terms, HostIdentity host, Payee payee);

    /** Makes the chain hold the book's deposits, reservations and slashes, and moves the lock on. */
    void secure(JobKey job, Chequebook book);

    /** Signs the cheques, and leaves them where the hosts fetch them. It needs no chain. */
    SignedChequebook signCheques(JobKey job, Chequebook book);

    record Vetted(@Nullable String refusal) {}
}
