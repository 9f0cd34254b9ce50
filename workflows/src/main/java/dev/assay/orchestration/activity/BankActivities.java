package dev.assay.orchestration.activity;

import dev.assay.crypto.Signature;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.ledger.Entry;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.ledger.Settlement;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import java.util.Map;

/** How a job reaches the ledger. Each may run twice, and counts once. */
@ActivityInterface
public interface BankActivities {
    void openEscrow(JobKey job);

    /** Returns all that the escrow holds, or fails as {@link FailureType#REFUSED}. */
    long deposit(JobKey job, Funding funding);

    /** Notes what the hosts have earned so far. They get that if the history is deleted. */
    void holdPay(JobKey job, Map<HostName, Long> earned);

    /** Pays and refunds, and returns the owner's signature over {@link Settlement#statement}. */
    Signature settle(JobKey job, Settlement settlement);

    Sealed storePage(List<Entry> entries);
}
