package dev.assay.workflow.host;

import dev.assay.workflow.message.JobKey;
import java.time.Duration;

/**
 * A job's hold on a host's training slot. It ends with a release, or {@link #IDLE_LIMIT} after the last task.
 *
 * @param number counts the job's offers, so that a late release cannot end a newer lease
 */
public record Lease(JobKey job, int number) {
    public static final Duration IDLE_LIMIT = Duration.ofSeconds(30);
}
