package dev.assay.workflow.spec;

import dev.assay.crypto.Sha256;
import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.message.JobKey;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job the repetition of an ended one, as {@code assay verify} starts it.
 *
 * @param stoppedAfter the round after which that job was stopped, if it was
 * @param fewestHosts with fewer, the referee repeats the work as well
 * @param claims what its trainers signed, as a stored list
 */
public record Verifies(JobKey job, Sha256 profile, @Nullable Integer stoppedAfter, int fewestHosts, Sealed claims) {}
