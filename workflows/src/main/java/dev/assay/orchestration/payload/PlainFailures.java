package dev.assay.orchestration.payload;

import dev.assay.workflow.ledger.RefusedException;
import dev.assay.workflow.spec.InvalidJobException;
import io.temporal.api.failure.v1.Failure;
import io.temporal.common.converter.DataConverter;
import io.temporal.common.converter.FailureConverter;
import io.temporal.failure.DefaultFailureConverter;

/** Reads failures without their stack traces. The SDK matches those with a pattern that a host can keep busy for hours. */
final class PlainFailures implements FailureConverter {
    // The engine's own failure, the activity's, and one more for a timeout that quotes the attempt before it.
    private static final int DEEPEST = 3;

    private final FailureConverter sdk = new DefaultFailureConverter();

    @Override
    public RuntimeException failureToException(Failure failure, DataConverter converter) {
        return sdk.failureToException(plain(failure, DEEPEST), converter);
    }

    @Override
    public Failure exceptionToFailure(Throwable thrown, DataConverter converter) {
        return sdk.exceptionToFailure(typed(thrown), converter);
    }

    /** The rules know nothing of Temporal, so their exceptions get their type here. */
    private static Throwable typed(Throwable thrown) {
        if (thrown instanceof InvalidJobException) {
            return FailureType.INVALID_JOB.failure(FailureType.message(thrown));
        }
        return thrown instanceof RefusedException ? FailureType.REFUSED.failure(FailureType.message(thrown)) : thrown;
    }

    private static Failure plain(Failure failure, int levels) {
        Failure.Builder plain = failure.toBuilder().clearStackTrace().clearCause();
        return (failure.hasCause() && levels > 1 ? plain.setCause(plain(failure.getCause(), levels - 1)) : plain)
                .build();
    }
}
