package dev.assay.workflow.archive;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.inference.RequestStatus;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.JobState;
import org.jspecify.annotations.Nullable;

/**
 * A job or a request in its index.
 *
 * @param ending missing until the job has ended and is archived
 */
public record JobEntry(
        JobKey job, long startedEpochMillis, @Nullable Ending ending) {
    public JobEntry {
        requireNonNull(job, "job");
    }

    /**
     * How a job ended.
     *
     * @param archive holds an {@link ArchivedJob}, or an {@link ArchivedRequest}
     * @param requestState missing for a job
     */
    public record Ending(
            JobState state,
            int round,
            @Nullable Double accuracy,
            @Nullable Double loss,
            Sealed archive,
            RequestStatus.@Nullable State requestState) {
        public Ending(JobState state, int round, @Nullable Double accuracy, @Nullable Double loss, Sealed archive) {
            this(state, round, accuracy, loss, archive, null);
        }

        public static Ending of(RequestStatus request, Sealed archive) {
            return new Ending(request.state().nearestOfAJob(), 0, request.accuracy(), null, archive, request.state());
        }
    }
}
