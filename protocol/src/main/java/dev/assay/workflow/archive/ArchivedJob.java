package dev.assay.workflow.archive;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.status.JobStatus;
import java.util.List;

/**
 * All that is kept of an ended job.
 *
 * @param histories one for each run, in order, each a serialized Temporal {@code History} message
 */
public record ArchivedJob(JobStatus result, List<Sealed> histories) {}
