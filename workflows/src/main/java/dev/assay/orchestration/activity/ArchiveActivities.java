package dev.assay.orchestration.activity;

import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import io.temporal.activity.ActivityInterface;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The owner's activities that keep the record of jobs. */
@ActivityInterface
public interface ArchiveActivities {
    /** Lists a job that has just started, and starts its archive. Returns whether the namespace has Assay's search attributes. */
    boolean register(JobEntry entry);

    /** Waits for a run to close, and stores its history. */
    Exported exportRun(JobKey job, String runId);

    /** Stores the job's result with its histories, and tells the index. */
    JobEntry finish(JobEntry entry, List<Sealed> histories);

    Sealed storeEntries(List<JobEntry> entries);

    /** A run's history unless it was deleted, and the id of the run that continues it, if one does. */
    record Exported(@Nullable Sealed history, @Nullable String nextRunId) {}
}
