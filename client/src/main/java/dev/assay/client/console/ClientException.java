package dev.assay.client.console;

import com.google.common.base.Throwables;
import dev.assay.audit.CannotRecomputeException;
import dev.assay.audit.text.FileErrors;
import dev.assay.compute.JobFailedException;
import dev.assay.crypto.CryptoException;
import dev.assay.dataset.InvalidDataException;
import dev.assay.orchestration.payload.FailureType;
import dev.assay.store.BadBlobException;
import dev.assay.store.StoreUnavailableException;
import dev.assay.workflow.chain.ChainException;
import dev.assay.workflow.message.Text;
import dev.assay.workflow.spec.InvalidJobException;
import io.grpc.StatusRuntimeException;
import io.temporal.failure.ApplicationFailure;
import java.io.IOException;

/** A failure in words that name the cause and the way out, with the exit status of a command that meets it. */
public final class ClientException extends RuntimeException {
    public static final int FAILED = 1;
    public static final int BAD_INPUT = 2;

    private static final long serialVersionUID = 1L;

    private final int exitStatus;

    private ClientException(String message, int exitStatus) {
        super(message);
        this.exitStatus = exitStatus;
    }

    public static ClientException badInput(String message) {
        return new ClientException(message, BAD_INPUT);
    }

    public static ClientException failed(String message) {
        return new ClientException(message, FAILED);
    }

    /** Puts any failure into words. */
    public static ClientException explaining(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof ClientException known) {
                return known;
            }
            if (cause instanceof InvalidDataException
                    || cause instanceof InvalidJobException
                    || cause instanceof CannotRecomputeException) {
                return badInput(String.valueOf(cause.getMessage()));
            }
            if (FailureType.REFUSED.matches(cause) || FailureType.INVALID_JOB.matches(cause)) {
                return badInput(Text.passage(FailureType.message(cause)).replaceFirst("\\.?$", "."));
            }
            if (cause instanceof ChainException chain) {
                return new ClientException(String.valueOf(chain.getMessage()), chain.isPassing() ? FAILED : BAD_INPUT);
            }
            if (cause instanceof JobFailedException) {
                return failed(String.valueOf(cause.getMessage()));
            }
            if (cause instanceof StoreUnavailableException) {
                return failed(cause.getMessage() + ". If the store is the local cluster's, 'assay up' restarts it.");
            }
            if (cause instanceof BadBlobException || cause instanceof CryptoException) {
                return failed(cause.getMessage() + ". Was the job run with another ASSAY_HOME or another store?");
            }
            if (cause instanceof StatusRuntimeException call) {
                return failed("Temporal or the coordinator does not answer (" + Text.harmless(call.getMessage())
                        + "). Run 'assay up', or check TEMPORAL_ADDRESS and that 'assay coordinator' is running.");
            }
            if (cause instanceof IOException io) {
                return failed(FileErrors.describe(io));
            }
        }
        Throwable root = Throwables.getRootCause(failure);
        return failed(Text.harmless(root instanceof ApplicationFailure ? FailureType.message(root) : root.toString())
                + " (ASSAY_DEBUG=1 shows where)");
    }

    public int exitStatus() {
        return exitStatus;
    }
}
