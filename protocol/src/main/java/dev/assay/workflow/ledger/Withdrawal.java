package dev.assay.workflow.ledger;

import dev.assay.workflow.message.HostName;

/**
 * A host's request to take credits out.
 *
 * @param sequence counts that host's withdrawals from 1, so a request that comes again counts once
 */
public record Withdrawal(HostName host, long sequence, long credits) {}
