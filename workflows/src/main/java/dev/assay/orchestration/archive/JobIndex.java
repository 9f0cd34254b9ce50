package dev.assay.orchestration.archive;

import dev.assay.workflow.archive.JobEntry;
import dev.assay.workflow.blob.Sealed;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.util.List;

/** The list of all jobs, or of all requests. It never ends, so retention never deletes it. */
@WorkflowInterface
public interface JobIndex {
    String ID = "assay-jobs";

    /** A list of their own, since an earlier release's {@code gc} would take a request for a job and free its output. */
    String REQUESTS_ID = "assay-requests";

    @WorkflowMethod
    void run(Listing listing);

    @SignalMethod
    void record(JobEntry entry);

    @QueryMethod
    Listing listing();

    /**
     * All jobs.
     *
     * @param pages older ended jobs, each page a list of entries in the store
     */
    record Listing(List<Sealed> pages, List<JobEntry> recent) {
        public static final Listing EMPTY = new Listing(List.of(), List.of());
    }
}
