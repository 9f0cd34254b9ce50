package dev.assay.workflow.host;

import static java.util.Objects.requireNonNull;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;

/** The end of one host's log of one job, sealed to the owner. */
public record HostLog(JobKey job, Sealed text) {
    public HostLog {
        requireNonNull(job, "job");
        requireNonNull(text, "text");
    }
}
