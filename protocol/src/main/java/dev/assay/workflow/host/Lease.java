package dev.assay.workflow.host;

import dev.assay.workflow.message.JobKey;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A job's hold on a host's training slot. It ends with a release, or {@link #IDLE_LIMIT} after the last task.
 *
 * @param number counts the job's offers, so that a late release cannot end a newer lease
 * @param modelBytes the size of the model's weights in the store, which bounds what the host may upload
 * @param idleSeconds in place of {@link #IDLE_LIMIT}, where the owner takes longer over so many hosts, or so large a model
 */
public record Lease(
        JobKey job, int number, long modelBytes, @Nullable Integer idleSeconds) {
    public static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

    private static final int HOSTS_FOR_EACH_SECOND = 3;
    private static final long BYTES_FOR_EACH_SECOND = 5_000_000;

    public Lease(JobKey job, int number, long modelBytes) {
        this(job, number, modelBytes, null);
    }

    /** For a job that holds up to so many hosts. */
    public static Duration idleLimit(int hosts) {
        return Duration.ofSeconds(Math.max(IDLE_LIMIT.toSeconds(), hosts / HOSTS_FOR_EACH_SECOND));
    }

    public Lease among(int hosts) {
        long seconds = Math.max(idleLimit(hosts).toSeconds(), modelBytes / BYTES_FOR_EACH_SECOND);
        return seconds == IDLE_LIMIT.toSeconds() ? this : new Lease(job, number, modelBytes, (int) seconds);
    }

    /** Room for an optimizer with several values for each weight, and for the tensors' longer names. */
    public static long largestCheckpoint(long modelBytes) {
        return 5 * modelBytes + (1 << 20);
    }
}
