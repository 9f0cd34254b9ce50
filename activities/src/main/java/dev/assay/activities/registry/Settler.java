package dev.assay.activities.registry;

import dev.assay.orchestration.payload.FailureType;
import dev.assay.workflow.ledger.Funding;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.JobKey;
import java.util.Map;

/** What gives an escrow's credits their worth. Each call may come twice and counts once, and the ledger records it. */
public interface Settler {
    /** Returns all that has been deposited, or fails as {@link FailureType#REFUSED}. */
    long deposit(JobKey job, Funding funding);

    /** Pays the hosts, refunds the rest, and closes the escrow. */
    void settle(JobKey job, Map<HostName, Long> paid);
}
