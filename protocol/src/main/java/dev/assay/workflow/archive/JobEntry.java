package dev.assay.workflow.archive;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import dev.assay.workflow.status.JobState;
import org.jspecify.annotations.Nullable;

/**
 * A job in the index.
 *
 * @param ending missing until the job has ended and is archived
 */
public record JobEntry(
        JobKey job, long startedEpochMillis, @Nullable Ending ending) {
    /**
     * How a job ended.
     *
     * @param archive holds an {@link ArchivedJob}
     */
    public record Ending(
            JobState state,
            int round,
            @Nullable Double accuracy,
            @Nullable Double loss,
            Sealed archive) {}
}
