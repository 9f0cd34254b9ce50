package dev.assay.workflow.work;

import static java.util.Objects.requireNonNull;

import dev.assay.crypto.Statement;
import dev.assay.workflow.message.JobKey;

/**
 * One task given to one host. Whatever is signed names its task, so it is worth nothing for another.
 *
 * @param attempt counts all of a job's tasks, so it never repeats, even when a round is trained again
 */
public record TaskId(JobKey job, int round, int shard, int attempt) {
    public TaskId {
        requireNonNull(job, "job");
    }

    /** Starts a statement about this task. */
    public Statement statement(String label) {
        return Statement.of(label)
                .text(job.id())
                .text(job.run())
                .number(round)
                .number(shard)
                .number(attempt);
    }

    /** The purpose under which this task's end weights are sealed. */
    public String uploadPurpose() {
        return "update " + statement("assay/upload/1").sha256();
    }

    /** The same for the optimizer's state at its end. */
    public String statePurpose() {
        return "state " + statement("assay/upload/1").sha256();
    }

    public String place() {
        return "round " + round + ", shard " + shard;
    }
}
