package dev.assay.orchestration.activity;

import dev.assay.workflow.message.JobKey;
import io.temporal.activity.ActivityInterface;

/** How a sweep pays for its jobs. */
@ActivityInterface
public interface SweepActivities {
    /**
     * Deposits what the job is waiting for, if the sweep's escrow holds that much, and returns what the escrow holds then.
     *
     * @param request makes it count once if it runs twice
     */
    Funded fundJob(JobKey escrow, String job, String request);

    /** {@code lacking} is what the job is still waiting for. */
    record Funded(long held, long lacking) {}
}
