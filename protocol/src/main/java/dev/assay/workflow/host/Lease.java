package dev.assay.workflow.host;

import dev.assay.workflow.message.JobKey;
import java.time.Duration;

/**
 * A job's hold on a host's training slot. It ends with a release, or {@link #IDLE_LIMIT} after the last task.
 *
 * @param number counts the job's offers, so that a late release cannot end a newer lease
 * @param modelBytes the size of the model's weights in the store, which bounds what the host may upload
 */
public record Lease(JobKey job, int number, long modelBytes) {
    public static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    /** Room for an optimizer with several values for each weight, and for the tensors' longer names. */
    public static long largestCheckpoint(long modelBytes) {
        return 5 * modelBytes + (1 << 20);
    }
}
