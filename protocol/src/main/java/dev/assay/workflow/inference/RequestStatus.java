package dev.assay.workflow.inference;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.HostName;
import dev.assay.workflow.message.Words;
import dev.assay.workflow.status.JobState;
import dev.assay.workflow.status.JobStatus;
import dev.assay.workflow.status.Payments;
import java.util.List;
import java.util.Map;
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
        @Words @Nullable String error,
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
        FAILED;

        public boolean ended() {
            return nearestOfAJob().ended();
        }

        /** For lists whose readers know only the states of a job. */
        public JobState nearestOfAJob() {
            return switch (this) {
                case PREPARING -> JobState.ESTIMATING;
                case AWAITING_HOSTS -> JobState.AWAITING_HOSTS;
                case PREDICTING -> JobState.TRAINING;
                case COMPLETED -> JobState.COMPLETED;
                case CANCELLED -> JobState.CANCELLED;
                case EXPIRED, FAILED -> JobState.FAILED;
            };
        }
    }

    /** The status of a request that has done nothing, or of which nothing is known. */
    public static RequestStatus unprepared(String id) {
        return bare(id, State.PREPARING, null, Payments.running(0, Map.of(), 0));
    }

    /** The status of a request of which only the ledger still knows. */
    public static RequestStatus failed(String id, String error, Payments ledger) {
        return bare(id, State.FAILED, error, ledger);
    }

    private static RequestStatus bare(String id, State state, @Nullable String error, Payments ledger) {
        return new RequestStatus(
                VERSION, id, state, error, null, 0, 0, 0, 0, List.of(), List.of(), List.of(), ledger, null, null, null);
    }

    /** This status once the workflow has closed. A request that was terminated never had the chance to say that it ended. */
    public RequestStatus closed() {
        if (state.ended()) {
            return this;
        }
        return new RequestStatus(
                version,
                id,
                State.FAILED,
                "the workflow was terminated or timed out",
                requestHash,
                rows,
                parts,
                filledParts,
                refereedParts,
                hosts,
                convictions,
                notes,
                ledger.closed(),
                accuracy,
                cid,
                output);
    }

    /** A host that signed a result other than the referee's. */
    public record Liar(HostName host, int part, @Words String reason) {}

    /** As in a {@link Delivery}. */
    public record Output(Sealed sealed, Sha256 sha256, boolean files) {}
}
