package dev.assay.coordinator;

import dev.assay.gateway.Till;
import dev.assay.registry.Teller;
import dev.assay.workflow.host.HostIdentity;
import dev.assay.workflow.ledger.Receipt;
import dev.assay.workflow.ledger.Wallet;
import io.grpc.Status;
import io.temporal.failure.ApplicationFailure;

/** The ledger, for the gateway. */
final class HostsCredits implements Till {
    private final Teller teller;

    HostsCredits(Teller teller) {
        this.teller = teller;
    }

    @Override
    public Wallet wallet(HostIdentity host) {
        return teller.wallet(host);
    }

    @Override
    public Receipt withdraw(HostIdentity host, long sequence, long credits) {
        try {
            return teller.withdraw(host, sequence, credits);
        } catch (ApplicationFailure refusal) {
            throw Status.FAILED_PRECONDITION
                    .withDescription(refusal.getOriginalMessage())
                    .asRuntimeException();
        }
    }
}
