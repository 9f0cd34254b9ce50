package dev.assay.orchestration.sweep;

import dev.assay.orchestration.activity.Stubs;
import dev.assay.orchestration.activity.SweepActivities;
import dev.assay.workflow.message.JobKey;
import io.temporal.workflow.Workflow;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Hands the credits of a sweep's escrow to the jobs that wait for them. What a job leaves comes back by itself. */
final class SweepFunds {
    private final JobKey escrow;
    private final Map<String, Long> waiting = new LinkedHashMap<>();
    private long held;
    private int changes;
    private int requests;
    private boolean busy;

    SweepFunds(JobKey escrow) {
        this.escrow = escrow;
    }

    /** Also for 0, and for a job that has ended. */
    void lacks(String job, long credits) {
        if (credits > 0) {
            waiting.put(job, credits);
        } else {
            waiting.remove(job);
        }
        lookAgain();
    }

    void lookAgain() {
        changes++;
        busy = true;
    }

    /** What has to be deposited for all waiting jobs to go on. */
    long missing() {
        return busy
                ? 0
                : Math.max(
                        0, waiting.values().stream().mapToLong(Long::longValue).sum() - held);
    }

    /** Until it is cancelled. */
    boolean serve() {
        while (true) {
            int seen = changes;
            for (String job : List.copyOf(waiting.keySet())) {
                SweepActivities.Funded funded = Stubs.sweep(job).fundJob(escrow, job, "sweep-" + ++requests);
                held = funded.held();
                if (changes == seen && funded.lacking() == 0) {
                    waiting.remove(job);
                }
            }
            busy = changes != seen;
            Workflow.await(() -> changes != seen);
        }
    }
}
