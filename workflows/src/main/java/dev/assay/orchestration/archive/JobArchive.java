package dev.assay.orchestration.archive;

import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** Follows one job from outside, so that it is archived however it ends, even by termination. */
@WorkflowInterface
public interface JobArchive {
    String ID_PREFIX = "assay-archive/";

    static String id(JobKey job) {
        return ID_PREFIX + job.run();
    }

    /** Exports the runs from {@code runId} on, and returns the entry with its ending. */
    @WorkflowMethod
    JobEntry run(JobEntry entry, String runId, List<Sealed> exported);
}
