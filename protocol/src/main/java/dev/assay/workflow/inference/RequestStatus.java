package dev.assay.workflow.inference;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Words;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request as it stands. {@code docs/inference.md} describes each field.
 *
 * @param refereedParts those that the coordinator computed, as referee or as stand-in
 * @param hosts those whose results count
 */
public record RequestStatus(
        int version,
        String id,
        State state,
        @Nullable String error,
        @Nullable Sha256 requestHash,
        long rows,
        int parts,
        int filledParts,
        int refereedParts,
        List<HostName> hosts,
        List<Liar> convictions,
        List<JobStatus.Note> notes,
        Payments ledger,
        @Nullable Double accuracy,
        @Nullable String cid,
        @Nullable Output output) {
    public static final int VERSION = 1;

    public enum State {
        PREPARING,
        AWAITING_HOSTS,
        PREDICTING,
        COMPLETED,
        EXPIRED,
        CANCELLED,
        FAILED
    }

    /** A host that signed a result other than the referee's. */
    public record Liar(HostName host, int part, @Words String reason) {}

    /** As in a {@link Delivery}. */
    public record Output(Sealed sealed, Sha256 sha256, boolean files) {}
}
