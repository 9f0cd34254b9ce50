package dev.assay.workflow.owner;

import dev.assay.workflow.blob.Sealed;
import dev.assay.workflow.work.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * One shard's upload, and the rows that it stands for.
 *
 * @param stale missing if it was trained from the weights that it is merged into
 * @param state the optimizer's, where the job keeps it
 */
public record Contribution(
        TaskId task,
        Sealed upload,
        int rows,
        @Nullable Stale stale,
        @Nullable Sealed state) {
    public Contribution(TaskId task, Sealed upload, int rows, @Nullable Stale stale) {
        this(task, upload, rows, stale, null);
    }
}
