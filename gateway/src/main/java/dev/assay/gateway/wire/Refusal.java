package dev.assay.gateway.wire;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gateway's reasons to turn a host away that no retry can mend. Each travels as a trailer beside its status. */
public enum Refusal {
    VERSION,
    UNKNOWN,
    REVOKED,
    INVITATION;

    private static final Metadata.Key<String> TRAILER =
            Metadata.Key.of("assay-refusal", Metadata.ASCII_STRING_MARSHALLER);

    public StatusRuntimeException because(String words) {
        Metadata trailers = new Metadata();
        trailers.put(TRAILER, name());
        return (this == VERSION ? Status.FAILED_PRECONDITION : Status.UNAUTHENTICATED)
                .withDescription(words)
                .asRuntimeException(trailers);
    }

    public static Optional<Refusal> in(@Nullable Metadata trailers) {
        String named = trailers == null ? null : trailers.get(TRAILER);
        return Stream.of(values())
                .filter(refusal -> refusal.name().equals(named))
                .findFirst();
    }
}
