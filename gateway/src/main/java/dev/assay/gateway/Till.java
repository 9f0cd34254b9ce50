package dev.assay.gateway;

import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;

/** The hosts' credits, as the gateway needs them. A withdrawal that cannot be made throws {@code FAILED_PRECONDITION}. */
public interface Till {
    Wallet wallet(HostIdentity host);

    Receipt withdraw(HostIdentity host, long sequence, long credits);
}
