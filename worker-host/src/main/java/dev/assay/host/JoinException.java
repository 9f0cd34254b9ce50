package dev.assay.host;

import dev.assay.gateway.wire.Refusal;
import dev.assay.workflow.message.Text;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.Optional;

/** The gateway will not have this host, and trying again will not help. The message says why, and what would. */
public final class JoinException extends IOException {
    private static final long serialVersionUID = 1L;

    private final boolean revoked;

    JoinException(StatusRuntimeException refusal) {
        this(
                Text.harmless(refusal.getStatus().getDescription()),
                Refusal.in(refusal.getTrailers()).equals(Optional.of(Refusal.REVOKED)));
    }

    JoinException(String message, boolean revoked) {
        super(message);
        this.revoked = revoked;
    }

    public boolean isRevoked() {
        return revoked;
    }
}
